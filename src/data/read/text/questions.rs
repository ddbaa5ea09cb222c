//! The wording of each doubt, and the keys that answer it. The first answer is the reading's own.

use super::sheet::{Row, Sheet};
use super::tally::Column;
use crate::data::read::error::Place;
use crate::data::read::keys::{Answer, ColumnKey, Doubt};
use crate::data::read::reading::{Decimal, Reading, Role, column_name};
use crate::data::read::words::quoted;

/// What was noticed, and whether the user must answer before the file is used.
pub type Sign = (&'static str, bool);

fn about_row(row: &Row, (cause, required): Sign, mut answers: Vec<Answer>, is_data: bool) -> Doubt {
    answers.rotate_left(usize::from(!is_data));
    Doubt { cause: format!("row {} ({}) {cause}", row.number, row.quoted()), answers, required }
}

/// Is this row data, or the header?
pub fn header(reading: &Reading, row: &Row, is_data: bool, sign: Sign) -> Doubt {
    let answer = |action, is_header| {
        Answer::new(action, |keys| match reading.header && is_data {
            true => keys.skip = Some(if is_header { row.number - 1 } else { reading.skip }),
            false => keys.header = Some(is_header),
        })
    };
    about_row(
        row,
        sign,
        vec![answer("read it as data", false), answer("read it as the header", true)],
        is_data,
    )
}

/// Is this row data, or the first below the table?
pub fn footer(sheet: &Sheet, row: &Row, is_data: bool, sign: Sign) -> Doubt {
    let below = sheet.last_row() - row.number;
    let answer = |action, count| Answer::new(action, |keys| keys.skip_last = Some(count));
    about_row(row, sign, vec![answer("read it as data", below), answer("set it aside", below + 1)], is_data)
}

/// Is this column data?
pub fn role(reading: &Reading, columns: &[Column], index: usize, (cause, required): Sign) -> Doubt {
    let (key, column) = (ColumnKey::Number(index + 1), &columns[index]);
    let without: Vec<_> = reading.ignore().into_iter().filter(|other| *other != key).collect();
    let with = [without.clone(), vec![key.clone()]].concat();
    let aside = Answer::new("set it aside", |keys| keys.ignore = Some(with));
    let data = Answer::new("read it as data", |keys| keys.ignore = Some(without));
    let answers = match reading.roles[index] {
        _ if column.values == 0 && column.texts > 0 => vec![aside],
        Role::Data => vec![data, aside],
        Role::Label => vec![
            Answer::new("read it as labels", |keys| keys.label = Some(key)),
            Answer::new("read it as data", |keys| keys.label = Some(ColumnKey::Number(0))),
        ],
        Role::Index | Role::Text | Role::Empty | Role::Ignored => vec![aside, data],
    };
    Doubt { cause: format!("{} {cause}", column_name(index, column.names.last())), answers, required }
}

pub fn decimal(reading: &Reading, (place, text): &(Place, String), required: bool) -> Doubt {
    let answer = |action, mark: &str| Answer::new(action, |keys| keys.decimal = Some(mark.into()));
    let mut answers =
        vec![answer("read points as decimal marks", "."), answer("read commas as decimal marks", ",")];
    answers.rotate_left(usize::from(reading.decimal == Decimal::Comma));
    let cause = format!("{place} is {}, whose mark may separate decimals or thousands", quoted(text));
    Doubt { cause, answers, required }
}

/// Do the commas separate columns, or mark decimals?
pub fn commas(reading: &Reading, required: bool) -> Doubt {
    let answer = |action, mark: &str| Answer::new(action, |keys| keys.separator = Some(mark.into()));
    let mut answers = vec![answer("read each comma as a separator", ",")];
    let cause = if reading.roles.len() == 2 {
        answers.push(answer("read one column", ";"));
        "the comma in each row may separate two columns, or be a decimal mark"
    } else {
        "the header has fewer names than the rows have cells; if some commas are decimal marks, \
         save the file with another separator"
    };
    Doubt { cause: cause.into(), answers, required }
}

pub fn triplets(reading: &Reading, required: bool) -> Doubt {
    let cause = "the rows look like user-item-rating triplets; pivot them to a row for each user and a \
                 column for each item";
    let answers = vec![Answer::new("read them as they are", |keys| keys.ignore = Some(reading.ignore()))];
    Doubt { cause: cause.into(), answers, required }
}
