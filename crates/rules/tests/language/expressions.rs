//! What expressions give, beyond the examples of the manual.

use sentplan_rules::{Allowance, Expression, Locale, Value};

use crate::{assert_all, write};

/// Each line is `language: expression => text`, with "nothing" for no value.
#[track_caller]
fn check(row: &str, lines: &str) {
    assert_all(lines.trim().lines().map(|line| line.trim().split_once(" => ").expect("an arrow")), |case| {
        let (language, source) = case.split_once(": ").expect("a language");
        write(language, row, source)
            .map_or("nothing".into(), |text| text.replace('\u{a0}', "_").replace('\u{202f}', "^"))
    });
}

#[test]
fn operators_bind_as_in_jinja() {
    check(
        "x=-3, rénové=non, 温度=21, मूल्य=5",
        "
        en: 1 + 2 * 3 - 4 / 8 => 6.5
        en: -x|abs => 3
        en: 10 - x|abs => 7
        en: -2 ** 2 => 4
        en: 2 ** -2 => 0.25
        en: [-7 // 2, -7 % 2] => -4 and 1
        en: 1 ~ 2 * 3 => 16
        en: not x > 0 and x in (1, -3) => true
        en: 'a' if x > 0 else 'b' if x < 0 else 'c' => b
        en: 'a' if x > 0 => nothing
        en: 0.1 + 0.2 == 0.3 => true
        en: 2.10 == 2.1 => true
        en: 1_000 + 1e3 + 2.5e-1 => 2000.25
        en: (x < 0) + (x < 1) => 2
        en: 79228162514264337593543950335 + 1 => nothing
        fr: rénové == 'no' and 温度 + मूल्य == 26 => true
        fr: rénové == 'non' and rénové != 'oui' and 'no' != 'non' => true
        en: not rénové and rénové == false => true",
    );
}

#[test]
fn a_blank_decides_nothing() {
    check(
        "x=1",
        "
        en: not blank > 0 => nothing
        en: blank != 1 => nothing
        en: blank > 0 or x > 1 => nothing
        en: blank > 0 and x > 1 => false
        en: blank > 0 and x > 0 => nothing
        en: blank or 'other' => other
        en: 'a' if blank else 'b' => nothing
        en: x|fixed(blank) => nothing
        en: x|fixed(x - 2) => nothing
        en: [x, blank] => nothing
        en: x.gender is given => false
        en: x is topic or x is last or x is mentioned => false",
    );
}

#[test]
fn a_text_that_spells_a_number_serves_as_one() {
    check(
        "",
        "
        en: '9' < '10' => true
        en: '1.1' == '1.10' => false
        en: '29.50' * 2 => 59
        en: '02134'|fixed => 02134
        en: '02134'|fixed(0) => 2,134
        en: '2027-03-04'.month => 3
        en: 'ten' + 1 => nothing
        en: 'ten' > 1 => nothing
        en: ['9', '10']|max => 10",
    );
}

#[test]
fn numbers_are_written_as_the_language_does() {
    check("", "
        en: [2.5|round, -2.5|round, 0.125|round(2), 1250|round(-2)] => 3, -3, 0.13 and 1300
        en: -0.04|fixed(1) => 0.0
        en: 0.005|fixed(4) => 0.0050
        en: 0.04|fixed(1)|signed => 0.0
        en: 0.001234|significant(2) => 0.0012
        en: 100|fixed => 100
        en: -1234567.891|fixed(2) => -1,234,567.89
        en: -5|pad(3) => -005
        en-IN: 123456789|fixed => 12,34,56,789
        fr: 1234567.5|fixed => 1^234^567,5
        es: 1234.5|fixed => 1.234,5
        de: 1234.5|fixed(point='.') => 1,234.5
        de-CH: 1234.5|fixed|length => 7
        en: [950|compact(1), 45200|compact(0), 999600000|compact(1), 999600000|compact(0)] => 950, 45 thousand, 999.6 million and 1 billion
        en: -2500000|compact(1) => -2.5 million
        de: [1000000|compact(0), 2000000|compact(0)] => 1 Million und 2 Millionen
        fr: 1500000|compact(1) => 1,5 million
        es: 8200000000|compact(1) => 8,2 mil millones
        ru: 5000000|compact => 5 миллионов
        ja: 12340000|compact(0, short=true) => 1234万
        zh: 123400000|compact(1, short=true) => 1.2亿
        ja: [1234000000|myriad, 230000|myriad, 0|myriad]|join('/') => 12億3400万/23万/0
        ko: 120000000|myriad => 1억 2000만
        en-IN: [9999000|lakh(1), 2500000|lakh(1), 45000|lakh(1)] => 1 crore, 25 lakh and 45,000
        en: [1048575|bytes(1), 512|bytes(1), 1020|bytes(1)] => 1.0 MiB, 512 B and 1020 B
        de: 1234.5|money('EUR') => 1.234,50_€
        en: [-0.001|money('usd'), 1.5|money('KWD'), 20|money('GBP', 0)] => $0.00, KWD_1.500 and £20
        en: 1|money('dollars') => nothing
        de: [1|words, 1|words('m'), 1|words('f'), 3|ordinal, 3|nth] => eins, ein, eine, dritte und 3.
        es: [1|words('f'), 1|ordinal('f'), 2|nth('f')] => una, primera y 2.ª
        en: [112|nth, 1003|nth, 1200|words] => 112th, 1003rd and one thousand two hundred
        en: 2.5|words => nothing
        ar: [2|plural, 4|plural, 12|plural]|join(' ') => two few many
        de: 1000|fixed|plural => other
        de: 'ca. 1.234,5 km'|number => 1234,5
        en: ['CWE-80'|number, 'at -3, or 4'|number, '1,2345'|number] => 80, -3 and 1");
}

#[test]
fn moments_are_written_as_the_language_does() {
    check(
        "first=2027-03-01, noon=12:05, plain=2027-03-27T00:30, zoned=2027-03-27T23:30+05:30, run=PT1H",
        r#"
        fr: first|date('ddd MMMM') ~ ', ' ~ (first + 1)|date('ddd MMMM') => 1er mars, 2 mars
        ru: first|date('d MMMM') ~ ', ' ~ first|date('LLLL') => 1 марта, март
        ja: first|date('long') => 2027年3月1日
        es: first|date => 1 de marzo de 2027
        en-GB: first|date('full') => Monday, 1 March 2027
        de: first|date('dd.MM.yy') => 01.03.27
        de: noon|time => 12:05
        en: plain|date("M/d/y h:mm:ss a 'o''clock'") => 3/27/2027 12:30:00 AM o'clock
        en: noon|time('h:mm a') => 12:05 PM
        en: noon|time('d') => nothing
        en: plain|time('z') => nothing
        en: plain|utc => nothing
        en: zoned|time('z O Z XXX') => UTC+5:30 GMT+5:30 +0530 +05:30
        en: (zoned|zone('Europe/London') + run * 24)|time('HH:mm z') => 19:00 BST
        en: zoned == '2027-03-27T18:00Z' and zoned == '2027-03-27' and noon > '09:30' and run < '1:30' => true
        en: noon - '09:30' => 2 hours 35 minutes
        en: [61, 180, 0, 1.5]|map('duration', 'minutes')|join('/') => 1 hour 1 minute/3 hours/0 minutes/1 minute 30 seconds
        ru: 7500|duration('seconds') => 2 часа 5 минут"#,
    );
}

#[test]
fn capitals_follow_the_language() {
    check("", "
        tr: ['iğde'|cap, 'ıhlamur'|cap, 'ISPARTA'|lower, 'İzmir'|uncap, 'izmir'|upper]|join(' ') => İğde Ihlamur ısparta izmir İZMİR
        nl: 'ijsland'|cap ~ ' ' ~ 'IJzer'|uncap => IJsland ijzer
        es: '¿qué tal?'|cap => ¿Qué tal?
        de: 'straße'|upper => STRASSE
        en: ['iPhone'|cap, '3rd place'|cap, 'X-ray'|uncap, 'McCoy'|uncap, 'A cat'|uncap]|join('/') => iPhone/3rd place/X-ray/McCoy/a cat");
}

#[test]
fn english_articles_go_by_sound() {
    let phrases = "a SIM card, an Uber, an FDA adviser, an 8-hour day, an 88-80 win, a ukulele, an 11th, a 110-hour course, \
        an 18,000 crowd, a NATO base, an MRI, a UK firm, an HR team, a UNESCO site, an OECD report, an SUV, a RAM chip, an LED, \
        an hour, an honest man, an heirloom, a harp, a hotel, a unicorn, a European, a one-way ticket, an onion, an unusual clock, \
        an uninvited guest, a unanimous vote, a Ukrainian, a used car, an umbrella, an urn, an éclair, an X-ray, a U-turn, \
        a xylophone, an Xbox, a yacht, a ewe, an “old” one, an F1 car, a once-great team, an iPhone, an MP3, \
        an RAF base, an HDMI cable, a SWAT team, a FIFA rule, a UX designer, an $8 fee, a 1,100 rise, an 1800s house";
    assert_all(phrases.split(", ").map(|phrase| (phrase.split_once(' ').unwrap().1, phrase)), |noun| {
        write("en", "", &format!("'{noun}'|a")).unwrap()
    });
}

#[test]
fn english_plurals_go_on_the_head_noun_and_come_off_again() {
    let pairs = "ottoman/ottomans, bottle of wine/bottles of wine, hearing aid/hearing aids, mother-in-law/mothers-in-law, \
        woman/women, fireman/firemen, human/humans, German/Germans, box/boxes, battery/batteries, tray/trays, TV/TVs, \
        smart TV/smart TVs, knife/knives, safe/safes, roof/roofs, sheep/sheep, child/children, mouse/mice, blouse/blouses, \
        T-shirt/T-shirts, bus/buses, photo/photos, potato/potatoes, cookie/cookies, quiz/quizzes, person/people, man/men, \
        sofa/sofas, taxi/taxis, menu/menus, pie/pies, house/houses, shoe/shoes, olive/olives, glass/glasses, lens/lenses";
    let pairs = || pairs.split(", ").map(|pair| pair.split_once('/').unwrap());
    let both = pairs()
        .map(|(one, many)| ((one, "pluralize"), many))
        .chain(pairs().map(|(one, many)| ((many, "singularize"), one)));
    assert_all(both, |(noun, filter)| write("en", "", &format!("'{noun}'|{filter}")).unwrap());
    assert_eq!(write("de", "", "'Tisch'|pluralize"), None);
}

#[test]
fn endings_follow_the_last_sound() {
    check(
        "",
        r#"
        ko: ['수아', '서연', '신길', '“컵”', 1, 2, 3, 10, 637]|map('last_sound')|join(' ') => vowel consonant l consonant l vowel consonant consonant l
        ko: ['평택', '경주', '반월']|map('particle', '으로', '로')|join(' ') => 평택으로 경주로 반월로
        tr: ['Konya', 'Sinop', 'Eskişehir', 'Muş', 'IĞDIR']|map('harmonize', "'DA")|join(' ') => Konya'da Sinop'ta Eskişehir'de Muş'ta IĞDIR'da
        tr: ['Ordu', 'Ürgüp', 2027, 40, 100]|map('harmonize', "'(n)In")|join(' ') => Ordu'nun Ürgüp'ün 2027'nin 40'ın 100'ün
        it: ['8 maggio', 11, 80, 800, '11.000', 1]|map('vowel_first')|unique => true
        it: [18, '1° maggio', 110, '1.000', 25]|map('vowel_first')|unique => false
        fr: ['œufs', 'Île', '« été', 'haricots', 8]|map('vowel_first')|join(' ') => true true true false false
        es: ['Ana', 'Luis', 'Inés']|list => Ana, Luis e Inés
        cs: 'Brno'|ending('a', 'ě') => nothing"#,
    );
}

#[test]
fn a_slot_writes_the_field_text_and_a_test_sees_the_spelling() {
    check(
        "party=CON{text=the Conservatives}, rank=1{text=gold}",
        "
        en: party => the Conservatives
        en: party|cap|possessive => The Conservatives'
        en: [party, rank] => the Conservatives and gold
        en: party == 'CON' and party in ['CON'] and rank < 2 => true",
    );
}

#[test]
fn a_form_goes_under_the_filters_that_only_add_words() {
    let slot = Expression::parse("swing|a|cap").unwrap();
    assert_eq!(slot.formed_name(), Some("swing"));
    let formed = slot.with_form("abs|fixed(places)").unwrap();
    assert_eq!(formed.names(), ["swing", "places"]);
    assert_eq!(formed.write(&[Some(&(-8).into()), Some(&1.into())], &Locale::default()).unwrap(), "An 8.0");
    assert_eq!(Expression::parse("swing|words|cap").unwrap().formed_name(), None);
    assert_eq!(Expression::parse("a.b.c ~ d[e]").unwrap().paths(), [vec!["a", "b", "c"], vec!["d"], vec!["e"]]);
}

#[test]
fn a_slot_without_a_value_leaves_the_buffer_as_it_was() {
    let mut out = String::from("before");
    assert_eq!(Expression::parse("'09:30'|time('HH d')").unwrap().write_into(&[], &Locale::default(), &mut out), None);
    assert_eq!(out, "before");
}

#[test]
fn nothing_grows_without_bound() {
    let evaluate =
        |source: &str, x: &Value| Expression::parse(source).unwrap().evaluate(&[Some(x)], &Locale::default());
    let doublings = ["x ~ x", "[x, x]", "{1: x, 2: x}", "x|replace('a', 'aa')", "x + x", "[x, x]|join(x)"];
    for source in doublings {
        let steps = std::iter::successors(Some(Value::text("a")), |x| evaluate(source, x)).take(20).count();
        assert!((5..20).contains(&steps), "{source} went on for {steps} steps");
    }
    let long = Value::text(&"a ".repeat(400_000));
    for source in [
        "x|replace('a', x)",
        "x.split()|join(x)",
        "x.split()|list(separator=x)",
        "x.split()|map('replace', 'a', x)",
        "-1 in [x] * 99999999",
    ] {
        assert_eq!(evaluate(source, &long), None, "{source}");
    }
    assert_eq!(evaluate(&format!("x{}", "|upper|lower".repeat(50)), &long), None);
    assert!(evaluate("x|trim|cap", &long).is_some());
    assert_eq!(evaluate("x ** 99999999", &2.into()), None);
}

#[test]
fn only_costly_evaluations_use_up_a_shared_allowance() {
    let (test, allowance, locale) =
        (Expression::parse("'z' not in x").unwrap(), Allowance::default(), Locale::default());
    let held = |bytes: usize| {
        let x = Value::text(&"a".repeat(bytes));
        (0..50_000).take_while(|_| test.within(&allowance, &[Some(&x)], &locale).holds()).count()
    };
    assert_eq!(held(1000), 50_000);
    assert!(!allowance.is_spent());
    assert!((1..1000).contains(&held(100_000)));
    assert!(allowance.is_spent());
}

#[test]
fn an_expression_past_a_limit_is_refused() {
    let deep = [
        "(".repeat(9999),
        "-".repeat(9999),
        "not ".repeat(9999),
        "1+".repeat(9999),
        format!("x{} + ", "|abs".repeat(9999)),
    ];
    for source in deep {
        assert!(Expression::parse(&(source + "1")).unwrap_err().to_string().contains("too deeply"));
    }
    assert!(Expression::parse(&["x == 1"; 2000].join(" or ")).is_ok());
    assert!(Expression::parse(&["x == 1"; 20_000].join(" or ")).is_err());
}
