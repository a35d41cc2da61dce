//! Reading timestamped edges.

use graphmoot_core::import::EdgeLog;

use super::asserts::assert_contains;

/// Such as "+01 -01".
fn changes(text: &str, is_directed: bool) -> String {
    let (log, _) = EdgeLog::read("log", text, is_directed).unwrap_or_else(|error| panic!("{error} in {text}"));
    let words = log
        .changes()
        .iter()
        .map(|change| format!("{}{}{}", if change.is_added { '+' } else { '-' }, change.edge[0], change.edge[1]));
    words.collect::<Vec<_>>().join(" ")
}

/// The edges a-b, b-c and c-d come at these times, and are listed in another order.
fn with_times([first, second, third]: [&str; 3]) -> String {
    format!("source;target;time\nc;d;{third}\na;b;{first}\nb;c;{second}\n")
}

#[test]
fn every_usual_layout_of_additions_gives_the_same_changes() {
    let files = [
        "3 4 1082040963\n1 2 1082040961\n2 3 1082040962\n2 1 1082040964\n4 4 1082040965\n",
        "# Messages from a user to a user by time\n1\t2\t1\n2\t3\t2\n3\t4\t10\n",
        "# time src dst\n1 7 8\n2 8 9\n3 9 6\n",
        "% asym positive\n% 3 4 4\n3 4 1 30\n1 2 5 0\n2 3 2 20\n",
        "% asym signed\n1 2 1 1\n2 3 -1 2\n3 4 1 3\n",
        "6,2,4,1289241911.72836\n2,5,-1,1289241941.5\n5,1,10,1289243140\n",
        "1385982020 a b\n1385982040 b c\n1385982060 c d\n",
        "a b 2020-01-01 09:00:00\nc d 2020-01-01 01:00:00 PM\nb c 2020-01-01 11:00:00\n",
        "Calls in 2020\n\nFrom|To|Date\n\nc|d|2020-03-01\na|b|2020-01-01\n\nb|c|2020-02-01\n",
        "date,time,caller,callee\n2020-01-01,10:30,b,c\n2020-01-01,9:15,a,b\n2020-01-02,8:00,c,d\n",
        ",u,v,sent_on,sign\n0,a,b,2020-01-01,1\n1,b,c,2020-01-02,-1\n2,c,d,2020-01-03,1\n",
        "{\"src\": 1, \"dst\": 2, \"t\": 1}\n{\"src\": 2, \"dst\": 3, \"t\": 2}\n{\"src\": 3, \"dst\": 4, \"t\": 3}\n",
        "Messages of 2020\n1 2 10\n2 3 20\n3 4 30\n",
        "Our messages\n1 2 10\n2 3 20\n3 4 30\n",
        "from,to,date,time\nc,d,20200102,0400\nb,c,20200101,1900\na,b,20200101,0900\n",
        "from,to,day,time\nc,d,2,4\nb,c,1,19\na,b,1,9\n",
        "from,to,day,time\nb,c,1,17:00\na,b,1,9:00\nc,d,2,08:00\n",
        "from,to,date,hour\nb,c,2020-01-01,19\na,b,2020-01-01,9\nc,d,2020-01-02,4\n",
        "from,to,date,time\nb,c,2020-01-01 00:00:00,19:00\na,b,2020-01-01 00:00:00,9:00\nc,d,2020-01-02 00:00:00,4:00\n",
        "from,to,sent_on,at\nb,c,2020-01-01,19:00\na,b,2020-01-01,9:00\nc,d,2020-01-02,4:00\n",
        "from,to,day,time\nb,c,7,1600000002\na,b,7,1600000001\nc,d,1,1600000003\n",
        "tail,head,time\na,b,1\nb,c,2\nc,d,3\n",
        "s,t,1\nt,u,2\nu,w,3\n",
        "a b 5\nb c 5\nc d 5\n",
        "c d 6\nb c 5\na b 5\n",
    ];
    for text in files {
        assert_eq!(changes(text, false), "+01 +12 +23", "{text}");
    }
}

#[test]
fn every_usual_spelling_of_a_time_is_put_in_order() {
    let spellings = [
        ["9", "10", "1e2"],
        ["0,5", "1,25", "2"],
        ["1600000000000000001", "1600000000000000002", "1600000000000000003"],
        ["2019-12", "2020-2", "2020/10/01"],
        ["2020-01-01T12:00:00+05:30", "2020-01-01 08:00:00.5+00", "2020-01-01T09:00Z"],
        ["04.03.2020", "03.04.2020", "1.1.21"],
        ["04/03/2020", "03/04/2020", "13/04/2020"],
        ["03/04/20 11:00 AM", "3/4/20 1:00 pm", "04/13/2020"],
        ["31 December 2019", "Feb 3, 2020", "01-OCT-20"],
        ["Mon, 14 May 2001 23:00:00 +0000", "Mon, 14 May 2001 16:39:00 -0700 (PDT)", "Tue, 15 May 2001 01:00:00 GMT"],
    ];
    for times in spellings {
        assert_eq!(changes(&with_times(times), false), "+01 +12 +23", "{times:?}");
    }
}

#[test]
fn every_usual_layout_of_removals_gives_the_same_changes() {
    let files = [
        "% sym dynamic\n1 2 +1 1\n2 3 +1 2\n2 1 -1 3\n1 3 -1 4\n1 2 +1 5\n",
        "1 2 1 1\n2 3 1 2\n2 1 -1 3\n1 2 1 5\n",
        "source,target,time,what\na,b,1,Add\nb,c,2,ADD\nb,a,3,Remove\na,b,5,add\n",
        "u,v,start_day,start_time,end_day,end_time\na,b,1,900,1,1200\nb,a,1,1000,2,800\nb,c,1,1700,,\na,b,2,830,,\n",
        "a b + 1\nb c + 2\nb a - 3\na b + 5\n",
        "one,other,start,end\na,b,1,2\nb,a,2,3\nb,c,2,NA\na,b,5,\n",
        "source,target,from,to\nb,a,2020-02-01,2020-04-01\na,b,2020-01-01,2020-03-01\nb,c,2020-02-01,9999-12-31\n\
         a,b,2020-05-01,present\n",
    ];
    for text in files {
        assert_eq!(changes(text, false), "+01 +12 -10 +01", "{text}");
    }
}

#[test]
fn directions_and_the_two_sides_of_a_bipartite_graph_are_kept_apart() {
    let follows = "% asym dynamic\n1 2 1 1\n2 1 1 2\n1 2 -1 3\n2 3 1 4\n2 1 -1 5\n";
    assert_eq!(changes(follows, true), "+01 +10 -01 +12 -10");
    assert_eq!(changes(follows, false), "+01 +12 -10");
    assert_eq!(changes("% bip unweighted\n1 1 1 1\n2 1 1 2\n", false), "+01 +21");
    assert_eq!(changes("user_id,item_id,timestamp\n1,1,1\n2,1,2\n", false), "+01 +21");
}

#[test]
fn the_source_is_the_tail_in_r_and_the_head_in_a_knowledge_graph() {
    let files = [
        "onset,terminus,tail,head\n1,Inf,a,b\n2,Inf,a,c\n",
        "head,tail,onset\nb,a,1\nc,a,2\n",
        "head,relation,tail,time\na,meets,b,1\na,meets,c,2\n",
        "to_user,from_user,time\nb,a,1\nc,a,2\n",
    ];
    for text in files {
        assert_eq!(changes(text, true), "+01 +02", "{text}");
    }
    for header in ["tail,head,time", "head,tail,time", "head_id,tail_id,time"] {
        let error = EdgeLog::read("log", &format!("{header}\na,b,1\n"), true).unwrap_err();
        assert_contains(error.to_string(), "call these columns `source` and `target`");
    }
}

#[test]
fn what_is_left_out_has_a_note() {
    let text = "source,target,time,cost\na,b,1,3\nb,a,2,3\nc,c,2,3\n";
    let (_, notes) = EdgeLog::read("log", text, false).unwrap();
    insta::assert_snapshot!(notes.join("\n"));
}

#[test]
fn what_is_wrong_or_has_two_readings_is_refused_with_its_cause() {
    let cases = [
        (
            with_times(["03/04/2020", "04/04/2020", "05/05/2020"]),
            "line 3: the time \"03/04/2020\" could have the day or",
        ),
        (
            with_times(["13/04/2020", "04/14/2020", "05/05/2020"]),
            "line 4: the time \"04/14/2020\" has its day and month",
        ),
        (with_times(["2020-02-30", "2020-03-01", "2020-03-02"]), "line 3: the time \"2020-02-30\" is neither"),
        (with_times(["20-03-04", "20-03-05", "20-03-06"]), "is neither a number nor a date"),
        (with_times(["2020", "2020-03-01", "2020-03-02"]), "only one is a date"),
        (with_times(["2020-01-01 10:00Z", "2020-01-01 11:00", "2020-03-02"]), "only one has a time zone"),
        (with_times(["999", "1,234", "2000"]), "line 4: the time \"1,234\" could have a decimal comma"),
        (with_times(["1", "", "2"]), "line 4: the edge has no time"),
        ("source,target,time\na,b,1\nb,,2\n".into(), "line 3: the edge has no target"),
        ("source,target,weight\na,b,1\nb,c,2\n".into(), "no column holds times"),
        ("% sym positive\n1 2 5\n2 3 7\n".into(), "no column holds times"),
        ("1 2\n2 3\n".into(), "no column holds times"),
        ("1 2 3 7\n2 3 5 8\n".into(), "several columns could be the time"),
        ("20 1 2\n40 2 3\n60 3 1\n".into(), "the time could be in the first column or the third"),
        ("1 2 1 1\n2 3 -1 2\n".into(), "line 2: column 3 could mean a removal or a negative edge"),
        ("u,v,time,action\na,b,1,add\na,b,2,0\n".into(), "line 3: \"action\" holds \"0\""),
        ("u,v,start,end\na,b,5,4\n".into(), "line 2: the edge ends before it starts"),
        ("u,v,year,month\na,b,2020,4\n".into(), "the date is spread over several columns"),
        ("u,v,month,day,time\na,b,4,3,9:00\n".into(), "the date is spread over several columns"),
        ("u,v,week,time\na,b,4,900\n".into(), "the date is spread over several columns"),
        ("u,v,date,hour,minute\na,b,2020-01-01,9,30\n".into(), "the date is spread over several columns"),
        ("u,v,day,time\na,b,1,9:00\nb,c,1,1700\nc,d,1,18:00\n".into(), "line 3: the time of day \"1700\" must be"),
        ("u,v,day,start,end\na,b,1,900,1000\n".into(), "the start and the end are not both"),
        (with_times(["31012020", "01022020", "02022020"]), "looks like a date with the year last"),
        ("id,one,other,time\n1,a,b,4\n".into(), "it is not clear which columns are the edge's ends"),
        ("Messages from Irvine\n1 2 1082040961\n".into(), "it is not clear which columns are the edge's ends"),
        ("source,target,time\n".into(), "it has no edges"),
        (String::new(), "it has no edges"),
    ];
    for (text, expected) in cases {
        let error = EdgeLog::read("log", &text, false).err().unwrap_or_else(|| panic!("{text} was read"));
        assert_contains(error.to_string(), expected);
    }
}
