//! The stats as inline SVG.

use std::collections::BTreeMap;

use andon_core::stats::{GateTally, Tally};
use andon_store::history::Totals;
use andon_text as text;
use andon_text::date::day_text;

use super::html::{label, quiet, rect, rule, svg};

const WIDTH: f64 = 520.0;
const ROW: f64 = 22.0;
/// The room left of the bars for names, and the length of the longest bar.
const NAMES: f64 = 150.0;
const BAR: f64 = 325.0;
const MOST_ROWS: usize = 40;
const MOST_COLUMNS: u32 = 60;
const FEWEST_COLUMNS: u32 = 7;

/// Each part of a stacked bar: its class, which is also its name, and its size.
fn parts(cases: &GateTally) -> [(&'static str, u64); 4] {
    [
        ("warned", cases.warnings),
        ("blocked", cases.blocks.saturating_sub(cases.overrides)),
        ("overridden", cases.overrides),
        ("observed", cases.would_warn + cases.would_block),
    ]
}

fn size(cases: &GateTally) -> u64 {
    parts(cases).iter().map(|(_, count)| count).sum()
}

pub(crate) fn legend() -> String {
    let keys = parts(&GateTally::default())
        .map(|(class, _)| format!("<span class=\"key {class}\">{class}</span>"));
    format!("<p class=\"legend\">{}</p>", keys.concat())
}

/// A stacked bar for each name, the longest first.
pub(crate) fn cases<'a>(rows: impl Iterator<Item = (&'a String, GateTally)>) -> String {
    let mut rows: Vec<_> = rows.filter(|(_, cases)| size(cases) > 0).collect();
    rows.sort_by_key(|(_, cases)| std::cmp::Reverse(size(cases)));
    let Some(most) = rows.first().map(|(_, cases)| size(cases)) else {
        return quiet("No gate spoke.");
    };
    let hidden = rows.split_off(rows.len().min(MOST_ROWS)).len();
    let bars = rows.iter().enumerate().map(|(index, (name, cases))| {
        bar(index, name, &parts(cases), most, &size(cases).to_string())
    });
    let chart = svg(WIDTH, rows.len() as f64 * ROW, "Cases", &bars.collect::<String>());
    if hidden == 0 { chart } else { chart + &quiet(&format!("And {hidden} more.")) }
}

/// A plain bar for each name, with its count and caption.
pub(crate) fn shares<'a>(rows: impl Iterator<Item = (&'a str, u64, String)>, whole: u64) -> String {
    if whole == 0 {
        return quiet("None recorded.");
    }
    let bars = rows.enumerate().map(|(index, (name, count, caption))| {
        bar(index, name, &[("counted", count)], whole, &caption)
    });
    let bars: Vec<_> = bars.collect();
    svg(WIDTH, bars.len() as f64 * ROW, "Counts", &bars.concat())
}

fn bar(index: usize, name: &str, parts: &[(&str, u64)], most: u64, caption: &str) -> String {
    let (mut x, y) = (NAMES, index as f64 * ROW);
    let mut shapes = label(NAMES - 8.0, y + 15.0, "end", &text::excerpt(name, 22));
    for (class, count) in parts.iter().filter(|(_, count)| *count > 0) {
        let width = *count as f64 / most as f64 * BAR;
        shapes += &rect(class, [x, y + 4.0, width, 14.0], &format!("{name}: {count} {class}"));
        x += width;
    }
    shapes + &label(x + 6.0, y + 15.0, "start", caption)
}

/// A column a day or, over a long period, for whole weeks.
pub(crate) fn over_time(totals: &Totals) -> String {
    const TOP: f64 = 10.0;
    const FLOOR: f64 = 150.0;
    const LEFT: f64 = 40.0;
    let last = totals.days.keys().next_back().copied().unwrap_or(0);
    let first = totals.days.keys().next().copied().unwrap_or(0);
    let first = first.min(last.saturating_sub(FEWEST_COLUMNS - 1));
    let days_each = match (last - first) / MOST_COLUMNS + 1 {
        1 => 1,
        days => days.next_multiple_of(7),
    };
    let mut columns: BTreeMap<u32, Tally> = BTreeMap::new();
    for (day, repos) in &totals.days {
        let column = columns.entry((day - first) / days_each).or_default();
        repos.values().for_each(|tally| column.merge(tally));
    }
    let most = columns.values().map(|tally| size(&tally.all_gates())).max().unwrap_or(0).max(1);
    let step = (WIDTH - LEFT) / f64::from((last - first) / days_each + 1);
    let mut shapes = [
        rule(LEFT, WIDTH, TOP),
        rule(LEFT, WIDTH, FLOOR),
        label(LEFT - 6.0, TOP + 4.0, "end", &most.to_string()),
        label(LEFT - 6.0, FLOOR + 4.0, "end", "0"),
        label(LEFT, FLOOR + 18.0, "start", &day_text(first)),
        label(WIDTH, FLOOR + 18.0, "end", &day_text(last)),
    ]
    .concat();
    for (column, tally) in columns {
        let (x, mut y) = (LEFT + (f64::from(column) + 0.12) * step, FLOOR);
        let from = day_text(first + column * days_each);
        for (class, count) in parts(&tally.all_gates()).into_iter().filter(|(_, count)| *count > 0)
        {
            let height = count as f64 / most as f64 * (FLOOR - TOP);
            y -= height;
            shapes +=
                &rect(class, [x, y, step * 0.76, height], &format!("{from}: {count} {class}"));
        }
    }
    svg(WIDTH, FLOOR + 24.0, "Cases over time", &shapes)
}
