#![no_main]

use andon_claude::read_payload;
use andon_core::input::Happening;
use andon_core::observe::read_claim;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = andon_codex::read_payload(bytes);
    if let Ok(Some(payload)) = read_payload(bytes, false)
        && let Happening::Stop { message, .. } = payload.input.happening
    {
        read_claim(&message, &[]);
    }
});
