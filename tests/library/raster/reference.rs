//! A plain raster and a plain search, which share no code with the engines.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use leastway::raster::{Cell, Rules};

#[derive(Clone, Copy, Debug)]
pub struct PlainRules {
    /// The length of a diagonal step, if there are any.
    pub diagonal: Option<f64>,
    pub mean: bool,
    pub cuts_corners: bool,
    /// A cell's height and width.
    pub size: (f64, f64),
    /// Whether routes run towards the starts.
    pub reverse: bool,
}

impl PlainRules {
    pub const FOUR: Self =
        Self { diagonal: None, mean: false, cuts_corners: true, size: (1.0, 1.0), reverse: false };

    pub fn rules(self) -> Rules {
        let rules = self.diagonal.map_or(Rules::four(), |length| Rules::eight().diagonal(length));
        rules.mean(self.mean).corner_cutting(self.cuts_corners).cell_size(self.size.0, self.size.1)
    }
}

pub struct Plain {
    pub columns: usize,
    pub costs: Vec<f64>,
    /// Whether 0 is free ground, and not a wall.
    pub zero_cost: bool,
}

impl Plain {
    pub fn from_fn(rows: usize, columns: usize, mut cost: impl FnMut(usize, usize) -> f64) -> Self {
        Self {
            columns,
            zero_cost: false,
            costs: (0..rows * columns).map(|i| cost(i / columns, i % columns)).collect(),
        }
    }

    pub fn cell(&self, index: usize) -> Cell {
        Cell::new((index / self.columns) as u64, (index % self.columns) as u64)
    }

    pub fn index(&self, cell: Cell) -> usize {
        cell.row as usize * self.columns + cell.column as usize
    }

    /// The cost of an open cell.
    pub fn open(&self, cell: Cell) -> Option<f64> {
        let is_inside = cell.column < self.columns as u64 && cell.row < self.costs.len() as u64;
        let cost = *is_inside.then(|| self.costs.get(self.index(cell)))??;
        ((cost > 0.0 || cost == 0.0 && self.zero_cost) && cost.is_finite()).then_some(cost)
    }

    /// The cost of a step, if it is allowed.
    pub fn step(&self, rules: PlainRules, from: Cell, to: Cell) -> Option<f64> {
        let (a, b) = (self.open(from)?, self.open(to)?);
        let (height, width) = rules.size;
        let diagonal = rules
            .diagonal
            .map(|length| if height == width { length * height } else { height.hypot(width) });
        let length = match (from.row.abs_diff(to.row), from.column.abs_diff(to.column)) {
            (0, 1) => width,
            (1, 0) => height,
            (1, 1) if rules.cuts_corners => diagonal?,
            (1, 1) => {
                self.open(Cell::new(from.row, to.column))?;
                self.open(Cell::new(to.row, from.column))?;
                diagonal?
            }
            _ => return None,
        };
        Some(length * if rules.mean { (a + b) / 2.0 } else { b })
    }

    pub fn distances(&self, rules: PlainRules, starts: &[Cell]) -> Vec<f64> {
        let mut distances = vec![f64::INFINITY; self.costs.len()];
        let mut heap: BinaryHeap<_> =
            starts.iter().map(|&cell| Reverse((0, self.index(cell)))).collect();
        while let Some(Reverse((bits, index))) = heap.pop() {
            if distances[index].is_finite() {
                continue;
            }
            let (here, distance) = (self.cell(index), f64::from_bits(bits));
            distances[index] = distance;
            for row in here.row.saturating_sub(1)..here.row + 2 {
                for there in
                    (here.column.saturating_sub(1)..here.column + 2).map(|c| Cell::new(row, c))
                {
                    let (from, to) = if rules.reverse { (there, here) } else { (here, there) };
                    if let Some(step) = self.step(rules, from, to)
                        && distances[self.index(there)].is_infinite()
                    {
                        heap.push(Reverse(((distance + step).to_bits(), self.index(there))));
                    }
                }
            }
        }
        distances
    }

    /// The total of a route, whose every step must be allowed.
    pub fn replay(&self, rules: PlainRules, route: &[Cell]) -> f64 {
        route.windows(2).map(|pair| self.step(rules, pair[0], pair[1]).expect("a legal step")).sum()
    }
}

/// Whether two totals differ only by rounding.
pub fn is_close(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() <= 1e-12 * a.min(b)
}
