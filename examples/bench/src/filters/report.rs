//! The tables of the filters' benchmark.

use std::fmt::Display;

use super::case::{Case, RADII};
use super::{Outcome, Results, fastest};
use crate::table::Table;

/// Every method of every library, with its spread and its error.
pub(super) fn details(results: &Results) -> Table {
    let mut table = Table::new(&["Filter", "By"], &["µs", "Spread", "Error, levels"]);
    let percent = |fraction: f64| format!("{:.0}%", 100.0 * fraction);
    table.row(&[
        &"copy",
        &"the driver",
        &results.copy,
        &percent(results.copy.spread),
        &"",
    ]);
    for (case, outcomes) in &results.filters {
        for Outcome {
            library,
            method,
            timing,
            error,
        } in outcomes
        {
            let error = error.map_or("own weights".into(), |error| format!("{error:.2}"));
            let name = format!("{library} {method}");
            table.row(&[case, &name, timing, &percent(timing.spread), &error]);
        }
    }
    table
}

/// Each library's best time, and how many times as long as `cl-filters` it takes. The last column
/// is that ratio for the fastest peer.
pub(super) fn summary(results: &Results) -> Table {
    let peers = &results.libraries()[1..];
    let last: &[&str] = if peers.len() > 1 { &["Speed-up"] } else { &[] };
    let mut table = Table::new(
        &["Filter"],
        &[&["cl-filters, µs", "÷ copy"], peers, last].concat(),
    );
    let mut ratios = vec![Vec::new(); 1 + peers.len() + last.len()];
    for (case, outcomes) in &results.filters {
        let ours = outcomes[0].timing;
        let copies = ours.median / results.copy.median;
        ratios[0].push(copies);
        let mut cells = vec![case.to_string(), ours.to_string(), format!("{copies:.2}")];
        for (peer, ratios) in peers.iter().zip(&mut ratios[1..]) {
            cells.push(fastest(outcomes, peer).map_or(String::new(), |theirs| {
                let ratio = theirs.median / ours.median;
                ratios.push(ratio);
                format!("{theirs} ({ratio:.2}×)")
            }));
        }
        if let Some(ratios) = ratios.get_mut(1 + peers.len()) {
            let ratio = speed_up(outcomes);
            ratios.extend(ratio);
            cells.push(ratio.map_or(String::new(), |ratio| format!("{ratio:.2}×")));
        }
        add_row(&mut table, &cells);
    }
    let mut cells = vec!["geometric mean".into(), String::new()];
    cells.push(format!("{:.2}", geometric_mean(&ratios[0])));
    cells.extend(
        ratios[1..]
            .iter()
            .map(|ratios| format!("{:.2}×", geometric_mean(ratios))),
    );
    add_row(&mut table, &cells);
    table
}

/// The cost of a pixel at each size.
pub(super) fn per_pixel(sizes: &[Results]) -> Table {
    let title = |size: &Results| format!("{}×{}", size.layout.width(), size.layout.height());
    let titles: Vec<String> = sizes.iter().map(title).collect();
    let mut table = Table::new(
        &["Filter"],
        &titles.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    let mut row = |name: String, time: &dyn Fn(&Results) -> f64| {
        let costs = sizes.iter().map(|size| {
            let pixels = f64::from(size.layout.width()) * f64::from(size.layout.height());
            let picoseconds = time(size) * 1e6 / pixels;
            format!("{picoseconds:.*}", usize::from(picoseconds < 100.0))
        });
        add_row(
            &mut table,
            &[name].into_iter().chain(costs).collect::<Vec<_>>(),
        );
    };
    row("copy".into(), &|size| size.copy.median);
    for (index, (case, _)) in sizes[0].filters.iter().enumerate() {
        row(case.to_string(), &|size| {
            size.filters[index].1[0].timing.median
        });
    }
    table
}

/// The microseconds of `cl-filters` at each radius.
pub(super) fn by_radius(results: &Results) -> Table {
    let titles = RADII.map(|radius| radius.to_string());
    let mut table = Table::new(&["µs at radius"], &titles.each_ref().map(String::as_str));
    for family in families(results).filter(|family| family.len() == RADII.len()) {
        let mut cells = vec![family[0].0.family()];
        cells.extend(
            family
                .iter()
                .map(|(_, outcomes)| format!("{:.0}", outcomes[0].timing.median)),
        );
        add_row(&mut table, &cells);
    }
    table
}

/// The least and the greatest speed-up of each family of filters, for each colour type.
pub(super) fn by_color(colors: &[Results]) -> Table {
    let titles = Vec::from_iter(colors.iter().map(|it| format!("{:?}", it.layout.color())));
    let mut table = Table::new(
        &["Speed-up"],
        &Vec::from_iter(titles.iter().map(String::as_str)),
    );
    let span = |family: &[(Case, Vec<Outcome>)]| {
        let ratios = family.iter().filter_map(|(_, outcomes)| speed_up(outcomes));
        match (ratios.clone().reduce(f64::min), ratios.reduce(f64::max)) {
            (Some(least), Some(most)) if least < most => format!("{least:.2}–{most:.1}"),
            (only, _) => only.map_or(String::new(), |ratio| format!("{ratio:.2}")),
        }
    };
    for (index, family) in families(&colors[0]).enumerate() {
        let mut cells = vec![family[0].0.family()];
        cells.extend(
            colors
                .iter()
                .filter_map(|it| families(it).nth(index).map(span)),
        );
        add_row(&mut table, &cells);
    }
    table
}

fn families(results: &Results) -> impl Iterator<Item = &[(Case, Vec<Outcome>)]> {
    (results.filters).chunk_by(|a, b| a.0.family() == b.0.family())
}

/// How many times as long the fastest peer takes.
fn speed_up(outcomes: &[Outcome]) -> Option<f64> {
    let theirs = outcomes[1..].iter().map(|outcome| outcome.timing.median);
    Some(theirs.reduce(f64::min)? / outcomes[0].timing.median)
}

fn add_row(table: &mut Table, cells: &[String]) {
    table.row(
        &cells
            .iter()
            .map(|cell| cell as &dyn Display)
            .collect::<Vec<_>>(),
    );
}

fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

#[cfg(test)]
mod tests {
    use cl_filters::Layout;
    use cl_filters::image::ColorType;

    use super::*;
    use crate::timing::Timing;

    #[test]
    fn a_family_gets_its_range_of_speed_ups_over_the_fastest_peer() {
        let outcome = |time| Outcome {
            library: "",
            method: "",
            timing: Timing::of(vec![time]),
            error: None,
        };
        let boxes = RADII.map(|r| {
            (
                Case::Box(r),
                [10.0, 900.0, 5.0 * f64::from(r)].map(outcome).into(),
            )
        });
        let mut filters = Vec::from(boxes);
        filters.push((Case::Equalize, vec![outcome(10.0)]));
        let results = Results {
            layout: Layout::new(1, 1, ColorType::L8).unwrap(),
            copy: Timing::of(vec![1.0]),
            filters,
        };
        let cells = |table: Table| table.to_string().replace(' ', "");
        assert!(cells(by_radius(&results)).ends_with("|box|10|10|10|10|10|10|10|10|\n"));
        assert!(cells(by_color(&[results])).ends_with("|box|0.50–7.5|\n|equalize||\n"));
    }
}
