//! Saves bytes in formatted source, without changing what it means.

use anyhow::Result;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::spanned::Spanned;
use syn::{Item, ItemMod};

use super::tokens::is;

/// Pairs of marks that would become one operator, or start a comment, without a space.
const JOINED: &str =
    "== != <= >= && || << >> -> => <- :: .. .= += -= *= /= %= ^= &= |= // /* ## #!";
/// Some judges' editors choke on one endless line.
const LINE: usize = 1000;

/// Indents with a tab for every four spaces.
pub fn reindent(source: &str) -> Result<String> {
    respace(source, |_, gap, _| match gap.rsplit_once('\n') {
        Some((lines, indent)) => format!("{lines}\n{}", "\t".repeat(indent.len() / 4)),
        None => gap.into(),
    })
}

/// Squeezes the modules in `mod libs`, except for the problem's `own` library, which is the first.
pub fn squeeze_libraries(source: &str, own: Option<&str>) -> Result<String> {
    let mut places = Vec::new();
    for item in syn::parse_file(source)?.items {
        if let Item::Mod(ItemMod { ident, content: Some((_, libraries)), .. }) = item
            && ident == "libs"
        {
            let is_own = |library: &&Item| matches!(library, Item::Mod(module) if own.is_some_and(|own| module.ident == own));
            places.extend(
                libraries.iter().skip_while(is_own).map(|library| library.span().byte_range()),
            );
        }
    }
    let (Some(first), Some(last)) = (places.first(), places.last()) else {
        return Ok(source.into());
    };
    let squeezed = squeeze(&source[first.start..last.end])?;
    Ok([&source[..first.start], squeezed.trim_end(), &source[last.end..]].concat())
}

/// Keeps only the spaces that part tokens, and the commas that part items.
pub fn squeeze(source: &str) -> Result<String> {
    let mut source = source.to_string();
    for comma in last_commas(syn::parse_str(&source)?).into_iter().rev() {
        source.remove(comma);
    }
    respace(&source, |before, gap, next| {
        let (Some(last), Some(first)) = (before.chars().last(), next.chars().next()) else {
            return "\n".into();
        };
        let is_wordy =
            |mark: char| mark.is_alphanumeric() || !mark.is_ascii() || "_\"'#".contains(mark);
        let is_needed = is_wordy(last) && is_wordy(first)
            || JOINED.split(' ').any(|pair| pair.chars().eq([last, first]))
            // `1 .max(2)` and `1. as u8` have no `1.max` or `1.as` in them.
            || last.is_ascii_digit() && first == '.'
            || last == '.' && is_wordy(first);
        let is_long = before.len() - before.rfind('\n').unwrap_or(0) > LINE;
        match gap {
            _ if gap.contains('\n') && is_long => "\n".into(),
            _ if is_needed && !gap.is_empty() => " ".into(),
            _ => String::new(),
        }
    })
}

/// Where a comma ends a list, in order. It matters in a tuple of one, and may to a macro.
fn last_commas(stream: TokenStream) -> Vec<usize> {
    let tokens = Vec::from_iter(stream);
    let mut commas = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        let is_name = |token: &TokenTree| syn::parse2::<syn::Ident>(token.clone().into()).is_ok();
        let is_call = match &tokens[..index] {
            [.., mark] if is(mark, "!") || is(mark, "#") => continue,
            [.., rules, _, _] if is(rules, "macro_rules") => continue,
            [.., tick, _] if is(tick, "'") => false,
            before => before.last().is_some_and(is_name),
        };
        commas.extend(last_commas(group.stream()));
        if is_call || group.delimiter() != Delimiter::Parenthesis {
            let comma = group.stream().into_iter().last().filter(|last| is(last, ","));
            commas.extend(comma.map(|comma| comma.span().byte_range().start));
        }
    }
    commas
}

/// Replaces each gap between tokens, given all that is before it and the token after it.
fn respace(source: &str, replace: impl Fn(&str, &str, &str) -> String) -> Result<String> {
    let mut places = Vec::new();
    let mut streams = vec![syn::parse_str::<TokenStream>(source)?];
    while let Some(stream) = streams.pop() {
        for token in stream {
            if let TokenTree::Group(group) = &token {
                places.extend([group.span_open().byte_range(), group.span_close().byte_range()]);
                streams.push(group.stream());
            } else {
                places.push(token.span().byte_range());
            }
        }
    }
    // The tokens of a doc comment in a macro all lie within it, and it runs to the end of its line.
    places.sort_by_key(|place| (place.start, usize::MAX - place.end));
    let mut out = String::new();
    let mut done = 0;
    let mut follows_comment = false;
    for place in places {
        if place.start < done {
            continue;
        }
        let gap = &source[done..place.start];
        let token = &source[place.clone()];
        if done == 0 || follows_comment || token.starts_with("/*") {
            out += gap;
        } else {
            out += &replace(&out, gap, token);
        }
        out += token;
        done = place.end;
        follows_comment = token.starts_with("//");
    }
    Ok(out + "\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_gaps_between_tokens_change() {
        let source = "fn f<'a>(x: &'a mut u8) {\n    let s = r#\"a\n    ș\"#;\n        a / *b < -1 .max(2. as u8);\n    return \"x\" & &y; /// c\n}\n";
        assert_eq!(
            super::reindent(source).unwrap(),
            source
                .replace("\n        a", "\n\t\ta")
                .replace("\n    l", "\n\tl")
                .replace("\n    r", "\n\tr")
        );
        assert_eq!(
            super::squeeze(source).unwrap(),
            "fn f<'a>(x:&'a mut u8){let s=r#\"a\n    ș\"#;a/ *b< -1 .max(2. as u8);return \"x\"& &y;/// c\n}\n"
        );
    }

    #[test]
    fn a_last_comma_goes_only_where_it_means_nothing() {
        let source = "fn f(a: &'a (u8,),) { m!([1,]); g((1,), [2,], S { a, },); return (a,); }";
        let squeezed = "fn f(a:&'a(u8,)){m!([1,]);g((1,),[2],S{a});return(a,);}\n";
        assert_eq!(super::squeeze(source).unwrap(), squeezed);
    }
}
