//! A very small assembler, so that test programs can be read.
//!
//! A line is `[label:] mnemonic operand...` or `[label:] data value...`, and `;` starts a comment.
//! An operand is `v` (immediate), `[v]` (position) or `{v}` (relative), where `v` is a sum of
//! numbers and labels such as `load+1`. The label `end` is the address after the last word.

use std::collections::HashMap;

const MNEMONICS: [&str; 9] = ["add", "mul", "in", "out", "jnz", "jz", "lt", "eq", "base"];

pub fn assemble(source: &str) -> Vec<i64> {
    let mut labels = HashMap::new();
    let mut words: Vec<String> = Vec::new();
    for line in source.lines() {
        let mut tokens = line.split(';').next().unwrap().split_whitespace().peekable();
        if let Some(label) = tokens.next_if(|token| token.ends_with(':')) {
            labels.insert(label.trim_end_matches(':'), words.len() as i64);
        }
        let Some(mnemonic) = tokens.next() else { continue };
        if mnemonic != "data" {
            let modes = tokens
                .clone()
                .zip([100, 1000, 10_000])
                .map(|(operand, weight)| mode(operand) * weight);
            words.push((opcode(mnemonic) + modes.sum::<usize>()).to_string());
        }
        words.extend(tokens.map(|operand| operand.trim_matches(['[', ']', '{', '}']).to_owned()));
    }
    labels.insert("end", words.len() as i64);
    let value = |term: &str| term.parse().unwrap_or_else(|_| labels[term]);
    words.iter().map(|word| word.split('+').map(value).sum()).collect()
}

fn opcode(mnemonic: &str) -> usize {
    match mnemonic {
        "halt" => 99,
        _ => 1 + MNEMONICS.iter().position(|&known| known == mnemonic).expect(mnemonic),
    }
}

fn mode(operand: &str) -> usize {
    match operand.as_bytes()[0] {
        b'[' => 0,
        b'{' => 2,
        _ => 1,
    }
}
