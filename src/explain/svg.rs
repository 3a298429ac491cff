//! Draws a search tree as one SVG file that needs no other.

use unicode_width::UnicodeWidthStr;

use super::tree::{NodeKind, Spot, Tree};

/// Sizes in pixels. A column fits one character of a 13-pixel monospaced font.
const COLUMN: f64 = 7.9;
const LEVEL: f64 = 62.0;
const BOX: f64 = 24.0;
const MARGIN: f64 = 16.0;
const HEADER: f64 = 100.0;
const LEGEND_WIDTH: f64 = 760.0;
const LINE: &str = "#8a919c";
const LOOP: &str = "#7b35b8";

/// The fill, the border, the colour of the text, and the dashes of a node. Borders differ in more than colour.
fn style(kind: NodeKind) -> [&'static str; 4] {
    match kind {
        NodeKind::Goal => ["#f4f6f9", "#5b6472", "#1b1f24", "none"],
        NodeKind::Success => ["#1f7a3d", "#1f7a3d", "#ffffff", "none"],
        NodeKind::Failure => ["#fde8e6", "#c0362c", "#8f1f17", "none"],
        NodeKind::Cut => ["#ffffff", "#8a919c", "#5b6472", "5 3"],
        NodeKind::Unexplored => ["#ffffff", "#2f6fd0", "#2f6fd0", "2 3"],
        NodeKind::Error => ["#ffe9b8", "#a86400", "#6b4000", "none"],
        NodeKind::Loop => ["#f1e4fb", LOOP, "#4d1a78", "none"],
        NodeKind::Folded => ["#fde8e6", "#c0362c", "#8f1f17", "8 2"],
        NodeKind::Repeat => ["#f4f6f9", "#5b6472", "#5b6472", "8 2"],
    }
}

impl Tree {
    pub fn to_svg(&self, title: &str, note: &str) -> String {
        let (spots, columns) = self.lay_out();
        let heading = title.width().max(note.width()) as f64 * COLUMN;
        let inner = (columns * COLUMN).max(heading).max(LEGEND_WIDTH);
        let levels = spots.iter().map(|spot| spot.level).max().unwrap_or(0);
        let (width, height) = (inner + 2.0 * MARGIN, HEADER + levels as f64 * LEVEL + BOX + 2.0 * MARGIN);
        let left = MARGIN + (inner - columns * COLUMN) / 2.0;
        let top_middle = |spot: Spot| (left + spot.column * COLUMN, HEADER + spot.level as f64 * LEVEL);

        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" \
             viewBox=\"0 0 {width:.0} {height:.0}\" font-size=\"13\" \
             font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\">\n\
             <title>{title}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n\
             <text x=\"{MARGIN}\" y=\"26\" font-weight=\"bold\" fill=\"#1b1f24\">{title}</text>\n\
             <text x=\"{MARGIN}\" y=\"46\" fill=\"#5b6472\">{note}</text>\n",
            title = escape(title),
            note = escape(note),
        );
        svg += &self.legend();
        for (node, &spot) in self.nodes.iter().zip(&spots) {
            let (x, y) = top_middle(spot);
            if let Some((from_x, from_y)) = node.parent.map(|parent| top_middle(spots[parent])) {
                let (start, dashes) = (from_y + BOX, style(node.kind)[3]);
                let end = if node.edge.is_empty() { y } else { y - 18.0 };
                svg += &format!(
                    "<path d=\"M{from_x:.1} {start}v10H{x:.1}V{end}\" fill=\"none\" stroke=\"{LINE}\" \
                     stroke-dasharray=\"{dashes}\"/>\n"
                );
            }
            if !node.edge.is_empty() {
                let (y, edge) = (y - 5.0, escape(&node.edge));
                svg += &format!(
                    "<text x=\"{x:.1}\" y=\"{y}\" text-anchor=\"middle\" font-size=\"11\" \
                     fill=\"#3d4450\">{edge}</text>\n"
                );
            }
            if let Some(target) = node.loops_to {
                let (to_x, to_y) = top_middle(spots[target]);
                let (from, to) = (x + box_width(&node.label) / 2.0, to_x + box_width(&self.nodes[target].label) / 2.0);
                let (side, from_y, to_y) = (left + columns * COLUMN + MARGIN / 2.0, y + BOX / 2.0, to_y + BOX / 2.0);
                svg += &format!(
                    "<path d=\"M{from:.1} {from_y}H{side:.1}V{to_y}H{to:.1}m7 -4l-7 4l7 4\" fill=\"none\" \
                     stroke=\"{LOOP}\" stroke-width=\"2\"/>\n"
                );
            }
            svg += &node_box(node.kind, &node.label, x, y);
        }
        svg + "</svg>\n"
    }

    fn legend(&self) -> String {
        let entries = [
            (NodeKind::Success, "answer"),
            (NodeKind::Failure, "fails"),
            (NodeKind::Cut, "removed by a cut"),
            (NodeKind::Unexplored, "not explored"),
            (NodeKind::Error, "stopped"),
            (NodeKind::Loop, "loops"),
            (NodeKind::Folded, "fails, folded"),
            (NodeKind::Repeat, "repeated"),
        ];
        let (mut legend, mut left) = (String::new(), MARGIN);
        for (kind, label) in entries.into_iter().filter(|entry| self.nodes.iter().any(|node| node.kind == entry.0)) {
            legend += &node_box(kind, label, left + box_width(label) / 2.0, 56.0);
            left += box_width(label) + 10.0;
        }
        format!("<g id=\"legend\">\n{legend}</g>\n")
    }
}

fn box_width(label: &str) -> f64 {
    (label.width() + 2) as f64 * COLUMN
}

fn node_box(kind: NodeKind, label: &str, x: f64, y: f64) -> String {
    let ([fill, border, ink, dashes], width) = (style(kind), box_width(label));
    let (left, bottom, baseline) = (x - width / 2.0, y + BOX, y + 16.5);
    let radius = if kind == NodeKind::Success { BOX / 2.0 } else { 3.0 };
    let dead_end = match kind {
        NodeKind::Failure => {
            format!("<path d=\"M{x:.1} {bottom}v7m-8 0h16\" fill=\"none\" stroke=\"{border}\" stroke-width=\"2\"/>")
        }
        _ => String::new(),
    };
    format!(
        "<g class=\"{}\"><rect x=\"{left:.1}\" y=\"{y}\" width=\"{width:.1}\" height=\"{BOX}\" rx=\"{radius}\" \
         fill=\"{fill}\" stroke=\"{border}\" stroke-dasharray=\"{dashes}\"/>{dead_end}\
         <text x=\"{x:.1}\" y=\"{baseline}\" text-anchor=\"middle\" fill=\"{ink}\">{}</text></g>\n",
        format!("{kind:?}").to_lowercase(),
        escape(label),
    )
}

/// Text as XML allows it, which is without control characters even as references.
fn escape(text: &str) -> String {
    let forbidden = |char: char| char.is_control() || matches!(char, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(forbidden, "\u{fffd}")
}
