//! SLC collections.

use sokobatch::format::{Format, ReadError, Reader};

use crate::{ROOM, TINY, collection, element, invalid, level, only, reads_as, titles};

#[test]
fn the_rows_are_trusted_and_not_the_size() {
    let xml =
        collection(&element("A", ROOM)).replace("<Level Id", "<Level Width='2' Height='9' Id");
    let entry = only(xml);
    assert_eq!((entry.format, entry.line, &*entry.title), (Format::Slc, 2, "A"));
    assert_eq!(entry.level, Ok(level(ROOM)));
}

#[test]
fn any_xml_spelling_will_do() {
    let rows = "<L>&#35;####</L><!-- x --><L><![CDATA[#@]]>$.#</L><L>5#</L><L/><L>-#</L>";
    let xml = collection(&format!("<Level>{rows}</Level>"));
    reads_as(&xml, &[&format!("{TINY}\n #")]);
    reads_as(format!("<!-- {TINY} -->\n{}", collection(&element("", ROOM))), &[ROOM]);
    assert_eq!(titles(collection(&element("a &lt; b &#x151;", TINY))), ["a < b ő"]);
    assert_eq!(titles(collection(&element("R & D", TINY))), ["R & D"]);
}

#[test]
fn entities_are_never_expanded() {
    let doctype = "<!DOCTYPE SokobanLevels [<!ENTITY w '#'><!ENTITY f SYSTEM 'other.txt'>]>";
    assert_eq!(titles(format!("{doctype}{}", collection(&element("&f;", TINY)))), ["&f;"]);
    let xml = collection(&element("", "#####\n#@$.&w;\n#####"));
    invalid(format!("{doctype}{xml}"), "line 4: '&' in column 5");
}

#[test]
fn a_fault_names_the_line_of_its_row() {
    invalid(collection(&element("", "#####\n#@$x#\n#####")), "line 4: 'x' in column 4");
    invalid(collection("<Level Id='Empty'/>"), "line 2: there is no player");
}

#[test]
fn damage_is_described() {
    let cause = |xml: &str| Reader::new(xml.as_bytes()).last().unwrap().unwrap_err().to_string();
    assert!(cause("<SokobanLevels>\n<Level><L>#</L").contains("not closed"));
    assert!(cause("<SokobanLevels>\n<Level><L>#</Level>").contains("expected `</L>`"));
}

#[test]
fn damage_ends_the_file_after_its_sound_levels() {
    let whole = collection(&(element("1", TINY) + &element("2", ROOM)));
    let second = whole.rfind("<Level ").unwrap();
    let mut damaged: Vec<_> =
        (second..whole.len() - 1).map(|end| whole[..end].to_owned()).collect();
    for element in ["<L>#</L>", "<Level><L>#</Level>", "<Level><Level>", "<Level><L><b/></L>"] {
        damaged.push(format!("{}{element}{}", &whole[..second], &whole[second..]));
    }
    for xml in damaged {
        let items: Vec<_> = Reader::new(xml.as_bytes()).collect();
        assert_eq!(items[0].as_ref().unwrap().level, Ok(level(TINY)));
        assert!(matches!(items.last(), Some(Err(ReadError::Damaged { line: 7.., .. }))), "{xml}");
    }
}
