//! The flags for a run's speed and spending.

use graphmoot_core::chat::{Limits, Price};

#[derive(clap::Args)]
#[command(next_help_heading = "Speed and spending")]
pub struct LimitFlags {
    /// How many requests to send at once [default: 4]
    #[arg(long, value_name = "N")]
    concurrency: Option<usize>,
    /// The most requests to send to a service per minute
    #[arg(long, value_name = "N")]
    rate: Option<f64>,
    /// Pause before the total of input and output tokens could exceed this cap, counting earlier attempts
    #[arg(long, value_name = "N")]
    cap_tokens: Option<u64>,
    /// Pause before the total cost could exceed this cap, counting earlier attempts. Needs the model's price
    #[arg(long, value_name = "AMOUNT")]
    cap_money: Option<f64>,
    /// The model's prices per million input and output tokens [default: from graphmoot.toml]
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

#[derive(Debug, thiserror::Error)]
#[error("expected the prices of a million input and output tokens, such as 2.5,10")]
pub struct InvalidPrice;

pub fn parse_price(text: &str) -> Result<Price, InvalidPrice> {
    let (input, output) = text.split_once(',').ok_or(InvalidPrice)?;
    Ok(Price { input: parse_amount(input)?, output: parse_amount(output)? })
}

fn parse_amount(text: &str) -> Result<f64, InvalidPrice> {
    let amount: f64 = text.trim().parse().map_err(|_| InvalidPrice)?;
    if amount.is_finite() && amount >= 0.0 { Ok(amount) } else { Err(InvalidPrice) }
}
