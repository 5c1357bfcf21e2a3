//! The page's small parts. Any text from a journal goes through [`escape`].

use std::fmt::Display;

use andon_text as text;

/// Safe between tags and in a quoted attribute.
pub(crate) fn escape(text: &str) -> String {
    let swaps = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
    swaps.iter().fold(text::harmless(text), |text, (raw, safe)| text.replace(*raw, safe))
}

pub(crate) fn card(title: &str, html: &str) -> String {
    format!("<section><h3>{}</h3>{html}</section>\n", escape(title))
}

pub(crate) fn tile(figure: impl Display, name: &str, detail: String) -> String {
    format!("<div class=\"tile\">{name}<b>{figure}</b><span class=\"quiet\">{detail}</span></div>")
}

pub(crate) fn quiet(text: &str) -> String {
    format!("<p class=\"quiet\">{}</p>", escape(text))
}

pub(crate) fn svg(width: f64, height: f64, about: &str, shapes: &str) -> String {
    let about = escape(about);
    format!(
        "<svg viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"{about}\">{shapes}</svg>"
    )
}

pub(crate) fn rect(class: &str, [x, y, width, height]: [f64; 4], tip: &str) -> String {
    format!(
        "<rect class=\"{class}\" x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" \
         height=\"{height:.1}\" rx=\"1.5\"><title>{}</title></rect>",
        escape(tip)
    )
}

/// `anchor` is `start`, `middle` or `end`.
pub(crate) fn label(x: f64, y: f64, anchor: &str, text: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{}</text>", escape(text))
}

pub(crate) fn rule(from: f64, to: f64, y: f64) -> String {
    format!("<path class=\"rule\" d=\"M{from} {y}H{to}\"/>")
}
