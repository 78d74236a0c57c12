//! SAM's read group, as people type it.

use std::str::FromStr;

/// The fields of an `@RG` line.
#[derive(Debug, Clone)]
pub struct ReadGroup {
    pub id: String,
    pub fields: String,
}

impl FromStr for ReadGroup {
    type Err = String;

    /// A name, which is then the sample's too, or the fields as bwa takes them: `@RG\tID:a\tSM:b`.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.replace("\\t", "\t");
        let is_name = !text.starts_with("@RG") && !text.starts_with("ID:") && !text.contains('\t');
        let fields =
            if is_name { format!("ID:{text}\tSM:{text}") } else { text.trim_start_matches("@RG\t").to_owned() };
        let (mut tags, mut id) = (Vec::new(), None);
        for field in fields.split('\t') {
            let is_sound = matches!(field.as_bytes(), [first, second, b':', value @ ..]
                if first.is_ascii_alphabetic() && second.is_ascii_alphanumeric()
                    && !value.is_empty() && value.iter().all(|byte| (b' '..=b'~').contains(byte)));
            if !is_sound || tags.contains(&&field[..2]) {
                return Err(format!(
                    "{field:?} is no field of its own in printable ASCII; give a name, or '@RG\\tID:lane\\tSM:sample'"
                ));
            }
            tags.push(&field[..2]);
            id = id.or(field.strip_prefix("ID:"));
        }
        Ok(Self { id: id.ok_or("a read group needs an ID, as in '@RG\\tID:lane\\tSM:sample'")?.to_owned(), fields })
    }
}
