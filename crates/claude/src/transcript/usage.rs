//! The few fields of a transcript's row that tell what a reply used.

use andon_core::spending::{Tokens, Usage};
use andon_host::json;
use andon_text as text;
use andon_text::Fingerprint;
use serde::Deserialize;

use crate::prices::{self, Terms};

/// Only the model's own rows have `message.usage`. The copies in a subagent's progress and result
/// lie elsewhere in their rows, and so are not counted twice.
#[derive(Deserialize)]
pub(super) struct Row {
    message: Option<Message>,
    timestamp: Option<String>,
    #[serde(rename = "requestId")]
    request: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    id: Option<String>,
    model: Option<String>,
    usage: Option<Counts>,
}

#[derive(Deserialize)]
struct Counts {
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    cache_creation: Option<CacheWrites>,
    speed: Option<String>,
    inference_geo: Option<String>,
}

#[derive(Deserialize)]
struct CacheWrites {
    ephemeral_1h_input_tokens: Option<u64>,
}

impl Row {
    pub(super) fn usage(self, place: impl Fn() -> Fingerprint) -> Option<Usage> {
        let Message { id, model, usage } = self.message?;
        let counts = usage?;
        let written = counts.cache_creation_input_tokens.unwrap_or(0);
        let for_an_hour = counts.cache_creation.and_then(|writes| writes.ephemeral_1h_input_tokens);
        let cache_write_1h = for_an_hour.unwrap_or(0).min(written);

        let tokens = Tokens {
            input: counts.input_tokens.unwrap_or(0),
            output: counts.output_tokens.unwrap_or(0),
            cache_write: written - cache_write_1h,
            cache_write_1h,
            cache_read: counts.cache_read_input_tokens.unwrap_or(0),
        };
        let terms = Terms {
            model: &text::one_line(model.as_deref().unwrap_or("unnamed"), 160),
            prompt_tokens: Tokens { output: 0, ..tokens }.total(),
            is_fast: counts.speed.as_deref() == Some("fast"),
            is_in_the_us: counts.inference_geo.as_deref() == Some("us"),
        };
        Some(Usage {
            reply: id.or(self.request).map_or_else(place, Fingerprint::of),
            model: prices::tariff(&terms),
            at: self.timestamp.as_deref().and_then(json::time),
            tokens,
        })
    }
}
