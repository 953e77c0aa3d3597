use crate::{items, paragraphs, read};

#[test]
fn markdown_becomes_plain_prose() {
    let markdown = "\
<!-- a note to self -->
# The *tide* table

The barrier [closed](https://a.example) `twice`
in ~~May~~ March.[^1] <!-- check --> ![a chart](c.png)

```sh
echo not prose
```

- first
  - inner &amp; more
- [x] second

> 潮水上涨，
> 闸门关闭。

| Gate | Height | Note |
|---|---|---|
| North | **4 m** | |
| South | 5 m | 10<sup>6</sup><br>tonnes |

[^1]: By the log.
";
    let document = read("a.md", markdown).unwrap();
    assert_eq!(document.title.as_deref(), Some("The tide table"));
    assert_eq!(
        paragraphs(&document),
        [
            "The tide table",
            "The barrier closed twice in March.",
            "first",
            "inner & more",
            "second",
            "潮水上涨，闸门关闭。",
            "Gate: North; Height: 4 m.",
            "Gate: South; Height: 5 m; Note: 10^6 tonnes.",
            "By the log.",
        ]
    );
}

#[test]
fn a_rule_at_the_top_is_not_front_matter() {
    assert_eq!(
        read("a.md", "---\n\nThe tide rose.\n\n---\n\nIt fell.")
            .unwrap()
            .text,
        "The tide rose.\n\nIt fell."
    );
}

#[test]
fn items_keep_their_numbers() {
    let document = read(
        "a.md",
        "3. Moor.\n3. Pay.\n   - in cash\n\nThen:\n\n- Leave.\n\n- Wave.",
    )
    .unwrap();
    assert_eq!(
        items(&document),
        ["3. Moor.", "4. Pay.", "in cash", "Leave.", "Wave."]
    );
}

#[test]
fn html_inside_it_is_read() {
    let markdown = "<table>\n<tr><th>Gate</th><th>Height</th></tr>\n\n<tr><td>North</td><td>4 m</td></tr>\n\n</table>\n\n\
        <p align=center>It cost <s>8</s> 9 crowns.</p>\n\n<div hidden>Never.</div>\n\n\
        It took <del>two</del> <math><msup><mn>10</mn><mn>2</mn></msup></math> days.";
    assert_eq!(
        paragraphs(&read("a.md", markdown).unwrap()),
        [
            "Gate: North; Height: 4 m.",
            "It cost 9 crowns.",
            "It took 10^2 days."
        ]
    );
}
