# shellcheck shell=bash
# Part of ./dev: a PostgreSQL server of its own for the tests and benchmarks.

# Prints the folder of PostgreSQL's programs, after installing them if need be.
postgres_programs() {
    local parent=$cache
    # Under root the server runs as `nobody`, who cannot read root's home.
    if ((EUID == 0)); then
        parent=/opt/graphmoot-postgres
        mkdir -p "$parent"
    fi
    local prefix
    prefix=$(environment postgres "$parent" <"$root/tests/postgres-environment.yml") || exit 1
    echo "$prefix/bin"
}

# Starts a server on a private socket, and sets GRAPHMOOT_TEST_POSTGRES to its address. It stops when the script ends.
start_postgres() {
    local programs
    programs=$(postgres_programs)
    postgres_folder=$(mktemp -d)
    local as_user=()
    # PostgreSQL refuses to run as root.
    if ((EUID == 0)); then
        as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
        chown 65534 "$postgres_folder"
    fi
    postgres_control=(env --chdir=/ "${as_user[@]}" "$programs/pg_ctl" --silent --pgdata "$postgres_folder/data")
    trap stop_postgres EXIT
    "${postgres_control[@]}" init --options "--username graphmoot --auth trust --encoding UTF8 --no-locale --no-sync"
    "${postgres_control[@]}" start --log "$postgres_folder/log" --options "-h '' -k $postgres_folder -N 400"
    export GRAPHMOOT_TEST_POSTGRES="postgres://graphmoot@localhost/postgres?host=$postgres_folder"
}

stop_postgres() {
    "${postgres_control[@]}" stop --mode immediate
    rm -rf "$postgres_folder"
}
