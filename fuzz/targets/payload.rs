#![no_main]

use andon_claude::Payload;
use andon_core::input::Happening;
use andon_core::observe::read_claim;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(Some(payload)) = Payload::parse(bytes, false)
        && let Happening::Stop { message, .. } = payload.input.happening
    {
        read_claim(&message, &[]);
    }
});
