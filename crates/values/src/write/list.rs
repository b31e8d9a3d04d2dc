//! Lists joined with "and".

use icu_list::ListFormatter;
use writeable::Writeable;

use crate::Locale;

impl Locale {
    /// Appends items with the locale's "and". Only a `serial` list has a comma before it, where the locale has one.
    pub fn write_list<T: AsRef<str>>(&self, items: &[T], serial: bool, out: &mut String) -> Option<()> {
        let new = || ListFormatter::try_new_and(self.id().into(), Default::default()).ok();
        let formatter = self.caches().list.get_or_init(new).as_ref()?;
        let mut items = items;
        if self.is_english() && items.len() > 2 {
            // English of any region is written both ways, whichever CLDR prefers for it.
            let (first, last) = items.split_at(items.len() - 2);
            first.iter().for_each(|item| out.extend([item.as_ref(), ", "]));
            if serial {
                out.extend([last[0].as_ref(), ", and ", last[1].as_ref()]);
                return Some(());
            }
            items = last;
        }
        formatter.format(items.iter().map(AsRef::as_ref)).write_to(out).ok()
    }
}
