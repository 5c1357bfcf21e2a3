//! Finds the formats that a line is a sign of. It sees every line of every command's output, so
//! a table made at compile time rules out nearly all of them on a few bytes.

use super::{Format, FormatSet, GROUPS, members};
use crate::template;

const SLOTS: usize = 1024;
/// The slot of templates that start with a `{code}`.
const CODE: usize = 0;

static CANDIDATES: [FormatSet; SLOTS] = candidates();

pub(crate) fn recognise(line: &str) -> FormatSet {
    let mut known = 0;
    for (bit, format) in members(candidates_for(line.trim_ascii_start())) {
        if format.signs.iter().any(|(_, template)| format.find(template, line).is_some()) {
            known |= bit;
        }
    }
    known
}

fn candidates_for(line: &str) -> FormatSet {
    let bytes = line.as_bytes();
    let &[first, second, .., last] = bytes else { return 0 };
    let mut set = CANDIDATES[start_slot(first, second)] | CANDIDATES[end_slot(last)];
    if first.is_ascii_digit() {
        match bytes.iter().find(|byte| !byte.is_ascii_digit() && **byte != b' ') {
            // A file's line under its number.
            None | Some(b'\t') => return 0,
            Some(next) => set |= CANDIDATES[number_slot(*next)],
        }
    } else if first.is_ascii_uppercase() && template::code_length(line) > 0 {
        set |= CANDIDATES[CODE];
    }
    // Past the colon of `C:\`.
    let mark = memchr::memchr3(b':', b'(', b' ', &bytes[2..]).map(|at| &bytes[at..]);
    if let Some([last_but_one, last, b':' | b'(', place @ ..]) = mark {
        // A column or the word `error` follows the line's number, which `grep` seldom gives.
        let digits = place.iter().take_while(|byte| byte.is_ascii_digit()).count();
        if let [b':' | b',', b'0'..=b'9', ..] | [b':', b' ', b'e', ..] = place[digits..] {
            set |= CANDIDATES[ending_slot(*last_but_one, *last)];
        }
    }
    set
}

const fn start_slot(first: u8, second: u8) -> usize {
    1 + (first as usize * 37 + second as usize) % 509
}

/// For a template that starts with a `{path}`, by the last two bytes of that.
const fn ending_slot(last_but_one: u8, last: u8) -> usize {
    512 + (last_but_one as usize * 37 + last as usize) % 128
}

/// For a template that starts with a number, by the byte after it.
const fn number_slot(next: u8) -> usize {
    640 + next as usize % 128
}

/// For a template that starts with any text, by its last byte.
const fn end_slot(last: u8) -> usize {
    768 + last as usize
}

const fn candidates() -> [FormatSet; SLOTS] {
    let mut table = [0; SLOTS];
    let (mut group, mut before) = (0, 0);
    while group < GROUPS.len() {
        let mut index = 0;
        while index < GROUPS[group].len() {
            let Format { mut signs, endings, .. } = GROUPS[group][index];
            while let [(_, template), rest @ ..] = signs {
                let line = split(template.as_bytes(), b'\n').0;
                enter(&mut table, 1 << (before + index), line.trim_ascii_start(), endings);
                signs = rest;
            }
            index += 1;
        }
        (group, before) = (group + 1, before + index);
    }
    table
}

/// Fails the build if the template offers nothing to tell its lines by.
const fn enter(table: &mut [FormatSet; SLOTS], bit: FormatSet, template: &[u8], endings: &str) {
    let [b'{', inner @ ..] = template else {
        assert!(template[1] != b'{');
        return table[start_slot(template[0], template[1])] |= bit;
    };
    let (mut hole, rest) = split(inner, b'}');
    let is_choice = split(hole, b'|').0.len() < hole.len();
    if is_choice {
        loop {
            let (choice, others) = split(hole, b'|');
            enter(table, bit, if choice.is_empty() { rest } else { choice }, endings);
            if choice.len() == hole.len() {
                return;
            }
            hole = others;
        }
    }
    let slot = match (hole, rest.trim_ascii_start()) {
        (b"path", [b':' | b'(', ..]) if !endings.is_empty() => {
            return enter_endings(table, bit, endings.as_bytes());
        }
        (b"code", _) => CODE,
        (b"n" | b"line" | b"passed" | b"failed" | b"total", [next, ..]) if *next != b'{' => {
            number_slot(*next)
        }
        (_, [.., last]) if *last != b'}' => end_slot(*last),
        _ => panic!("a sign needs fixed text at its start or its end"),
    };
    table[slot] |= bit;
}

const fn enter_endings(table: &mut [FormatSet; SLOTS], bit: FormatSet, endings: &[u8]) {
    let (ending, others) = split(endings, b',');
    match ending.trim_ascii() {
        [] => return,
        [only] => table[ending_slot(b'.', *only)] |= bit,
        [.., last_but_one, last] => table[ending_slot(*last_but_one, *last)] |= bit,
    }
    enter_endings(table, bit, others);
}

/// What comes before and after the first `mark`.
const fn split(text: &[u8], mark: u8) -> (&[u8], &[u8]) {
    let mut index = 0;
    while index < text.len() {
        if text[index] == mark {
            return (text.split_at(index).0, text.split_at(index + 1).1);
        }
        index += 1;
    }
    (text, &[])
}
