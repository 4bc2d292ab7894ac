//! What patterns mean.

use gbc_regexp::{Flags, GroupName, Regex, SyntaxError};

use crate::{compile, search, utf16};

/// Each case is a pattern, flags, a text, and the captures joined by commas, with `-` for an unset one.
/// `!` means no match.
#[track_caller]
fn check(cases: &[(&str, &str, &str, &str)]) {
    for &(pattern, flags, text, expected) in cases {
        let units = utf16(text);
        let regex = compile(pattern, flags).unwrap_or_else(|error| panic!("/{pattern}/{flags}: {error}"));
        let found = search(&regex, &units, 0, false).map_or("!".into(), |captures| {
            let texts = captures
                .into_iter()
                .map(|range| range.map_or("-".into(), |range| String::from_utf16_lossy(&units[range])));
            texts.collect::<Vec<String>>().join(",")
        });
        assert_eq!(found, expected, "/{pattern}/{flags} on {text:?}");
    }
}

#[test]
fn loops_reset_captures_and_refuse_empty_iterations() {
    check(&[
        ("(?:(a)|(b))*", "", "ab", "ab,-,b"),
        ("(a*)*", "", "b", ",-"),
        ("(a*)+", "", "b", ","),
        ("(a|){3}b", "", "ab", "ab,"),
        (r"(?:(\W*){2}[ab])+?c", "", "a-bc", "a-bc,"),
        ("(?:(?:ab){2}c){2}", "", "abcababcababc", "ababcababc"),
        ("(?=(a))?a", "", "a", "a,-"),
        ("(?:){4000000000}x", "", "x", "x"),
        ("(?:ab){2,3}?c", "", "abababc", "abababc"),
        (r#""(?:[^"\\]|\\.)*""#, "", r#"x "a\"é€" y""#, r#""a\"é€""#),
        (r"(?:(?!ab).)*", "", "xaxab", "xax"),
        (r"\S+\s", "", "a€\u{2003}", "a€\u{2003}"),
    ]);
}

#[test]
fn references_and_lookarounds() {
    check(&[
        (r"(?:\1(a))+", "", "aaa", "aaa,a"),
        (r"(a\1)b", "", "ab", "ab,a"),
        (r"(a*)b\1$", "", "aaba", "aba,a"),
        (r"(?<=(\d+)(\d+))$", "", "1053", ",1,053"),
        (r"(?<=\1(a))b", "", "ab aab", "b,a"),
        (r"(?!(a)b)a", "", "abac", "a,-"),
        (r"(?:(?=(a))ab|ac)", "", "ac", "ac,-"),
        (r"(?:(?<x>a)|(?<x>b))\k<x>", "", "abb", "bb,-,b"),
        (r"(?<\u{61}>.)\k<\u0061>", "", "xyy", "yy,y"),
        (r"(é)\1", "i", "éÉ", "éÉ,é"),
        ("(?<=😀)a", "u", "a😀a", "a"),
    ]);
}

#[test]
fn case_folding_differs_between_modes() {
    check(&[
        ("k", "i", "\u{212A}", "!"),
        ("-ab-1é€c(?-i:d)e", "i", "-AB-1É€CDE -aB-1É€CdE", "-aB-1É€CdE"),
        ("(?<=a-b)ask", "iu", "b-aask A-BAſK", "AſK"),
        ("(?-i:a)b[@]`", "i", "Ab@` aB@@ aB@`", "aB@`"),
        ("k", "iu", "\u{212A}", "\u{212A}"),
        ("ſ", "i", "sS", "!"),
        ("ß", "i", "ẞ", "!"),
        ("ß", "iu", "ẞ", "ẞ"),
        ("ᾀ", "i", "ᾈ", "!"),
        ("Ÿ", "i", "ÿ", "ÿ"),
        (r"\W", "iu", "ſsK", "!"),
        (r"a\b", "iu", "aſ", "!"),
        (r"\P{Lu}", "iu", "A", "A"),
        (r"\P{Lu}", "iv", "Aa", "!"),
        ("𐐀", "iu", "𐐨", "𐐨"),
        ("𐐀", "i", "𐐨", "!"),
        ("(?i:a)b(?-i:c)", "", "ABc Abc", "Abc"),
        ("(?s-m:.$)", "m", "a\n", "\n"),
    ]);
}

#[test]
fn properties_and_set_operations() {
    check(&[
        (r"\p{sc=Greek}+", "u", "abγδ", "γδ"),
        (r"\p{scx=Deva}\p{space}", "u", "\u{964} ", "\u{964} "),
        (r"[\p{L}--[a-z]]", "v", "abC", "C"),
        (r"[\w&&[^\d]]+", "v", "1a_2", "a_"),
        (r"[\q{ab|abc|}a]", "v", "abc", "abc"),
        (r"[\q{Ab|cd}--\q{aB}]", "iv", "abCD", "CD"),
        (r"\p{RGI_Emoji}", "v", "x👩‍👩‍👧", "👩‍👩‍👧"),
        (r"\p{RGI_Emoji_Flag_Sequence}", "v", "🇧🇪", "🇧🇪"),
        (r"\p{Emoji_Keycap_Sequence}", "v", "1 2\u{FE0F}\u{20E3}", "2\u{FE0F}\u{20E3}"),
    ]);
}

#[test]
fn legacy_syntax() {
    check(&[
        (r"[\cA][\c1][\c_]", "", "\x01\x11\x1F", "\x01\x11\x1F"),
        (r"[\cA]", "u", "c\x01", "\x01"),
        (r"\c1[\c]+", "", r"\c1c\", r"\c1c\"),
        (r"\400\8\08", "", " 08\08", " 08\08"),
        (r"(?i:a)\1", "", "a\x01", "a\x01"),
        (r"\k<a>]{", "", "k<a>]{", "k<a>]{"),
        (r"[\d-x]+", "", "a1-x", "1-x"),
        ("a{1,99999999999999999999999}", "", "aa", "aa"),
        (r"\😀", "", "😀", "😀"),
    ]);
}

#[test]
fn malformed_patterns_are_refused() {
    let always = [
        "(",
        ")",
        "a**",
        "[b-a]",
        "\\",
        "(?<a>.)(|(?<a>.))",
        r"(?<a>.)(?<\u0061>.)",
        r"(?<a\u003E>.)",
        "(?<1>.)",
    ];
    let unicode =
        [r"\c", r"[\c1]", r"(?i:a)\1", r"\01", r"\é", "{", r"\p{Nope}", r"\p{RGI_Emoji}", r"\u{110000}"];
    for (patterns, flags) in [(always, ""), (always, "v"), (unicode, "u")] {
        for pattern in patterns {
            assert!(matches!(compile(pattern, flags), Err(SyntaxError::Malformed(_))), "/{pattern}/{flags}");
        }
    }
}

#[test]
fn surrogates_are_halves_only_without_unicode_mode() {
    let whole = |pattern: &[u16], flags: &str, text: &[u16], start| {
        let regex = Regex::new(pattern, flags.parse().unwrap()).unwrap();
        search(&regex, text, start, false).and_then(|captures| captures[0].clone())
    };
    let (lead, trail) = (0xD83D, 0xDE00);
    assert_eq!(whole(&[trail], "", &[lead, trail, trail], 0), Some(1..2));
    assert_eq!(whole(&[trail], "u", &[lead, trail, trail], 0), Some(2..3));
    assert_eq!(whole(&[lead], "u", &[lead, trail, lead], 0), Some(2..3));
    assert_eq!(whole(&utf16("."), "u", &[lead, trail], 1), Some(0..2));
    assert_eq!(whole(&utf16(r"(.)\1"), "u", &[lead, lead, trail], 0), None);
    assert_eq!(whole(&utf16(""), "u", &[lead], 2), None);
}

#[test]
fn names_list_their_groups() {
    let regex = compile("(?<b>.)(.)|(?<a>.)(?<b>.)", "").unwrap();
    let name = |name: &str, groups: &[u32]| GroupName { name: name.into(), groups: groups.into() };
    assert_eq!(regex.group_names(), [name("b", &[1, 4]), name("a", &[3])]);
    assert_eq!(regex.capture_count(), 5);
}

#[test]
fn flags_parse_and_print() {
    assert_eq!("yigd".parse::<Flags>().unwrap().to_string(), "dgiy");
    assert_eq!("gg".parse::<Flags>(), Err(SyntaxError::RepeatedFlag('g')));
    assert_eq!("x".parse::<Flags>(), Err(SyntaxError::UnknownFlag('x')));
    assert_eq!("uv".parse::<Flags>(), Err(SyntaxError::BothUnicodeFlags));
}
