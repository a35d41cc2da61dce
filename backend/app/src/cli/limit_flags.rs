//! The flags for a run's speed and spending.

use graphmoot_core::chat::{Limits, Price};

#[derive(clap::Args)]
#[command(next_help_heading = "Speed and spending")]
pub struct LimitFlags {
    /// Requests at once [default: 4]
    #[arg(long, value_name = "N")]
    concurrency: Option<usize>,
    /// Requests a minute to a service, at most
    #[arg(long, value_name = "N")]
    rate: Option<f64>,
    /// Pause before the input and output tokens, earlier tries included, could pass this
    #[arg(long, value_name = "N")]
    cap_tokens: Option<u64>,
    /// Pause before the cost, earlier tries included, could pass this; needs a price
    #[arg(long, value_name = "AMOUNT")]
    cap_money: Option<f64>,
    /// For a million tokens [default: from graphmoot.toml]
    #[arg(long, value_name = "INPUT,OUTPUT", value_parser = parse_price)]
    price: Option<Price>,
}

impl LimitFlags {
    /// A flag that is not given is as in `earlier`.
    pub fn over(&self, earlier: &Limits) -> Limits {
        Limits {
            concurrency: self.concurrency.or(earlier.concurrency),
            requests_per_minute: self.rate.or(earlier.requests_per_minute),
            token_cap: self.cap_tokens.or(earlier.token_cap),
            money_cap: self.cap_money.or(earlier.money_cap),
            price: self.price.or(earlier.price),
        }
    }
}

pub fn parse_price(text: &str) -> Result<Price, String> {
    let amount = |text: &str| text.trim().parse().ok().filter(|amount: &f64| amount.is_finite() && *amount >= 0.0);
    let price =
        text.split_once(',').and_then(|(input, output)| Some(Price { input: amount(input)?, output: amount(output)? }));
    price.ok_or_else(|| "expected the prices of a million input and output tokens, such as 2.5,10".to_owned())
}
