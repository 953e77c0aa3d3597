use crate::{headings, items, paragraphs, read};

pub(crate) const GUIDE: &str = r#"=====
Tides
=====

:Author: Port Office
:Date: 2024-03-05

.. |port| replace:: Port Ansel
.. a comment
   that goes on

Dues
----

At |port| a *berth* costs ``4 * n`` crowns [1]_, says `the
office <https://a.example>`_, for 10\ :sup:`3` tonnes. Run::

    pay --now

#. Moor.
#. Pay the master_.

.. note:: Tugs cost **more**.

.. code-block:: sh

   wave

+-------+-------------+
| Gate  | Height      |
|       +------+------+
|       | 1984 | 2024 |
+=======+======+======+
| 北門  | 4 m  | 5 m  |
+-------+------+------+

=====  =========
Gate   Note
=====  =========
South  shut in
       May
=====  =========

.. list-table:: Boats
   :header-rows: 1

   * - Boat
     - Length
   * - Tern
     - 12 m

.. [1] By the log.
"#;

#[test]
fn markup_goes_and_structure_stays() {
    let document = read("a.rst", GUIDE).unwrap();
    assert_eq!(headings(&document), [(1, "Tides"), (2, "Dues")]);
    assert_eq!(items(&document), ["1. Moor.", "2. Pay the master."]);
    assert_eq!(document.author.as_deref(), Some("Port Office"));
    assert_eq!(document.published, "2024-03-05".parse().ok());
    let all = paragraphs(&document);
    assert_eq!(
        all[4],
        "At Port Ansel a berth costs 4 * n crowns, says the office, for 10^3 tonnes. Run:"
    );
    assert_eq!(
        all[7..],
        [
            "Tugs cost more.",
            "Gate: 北門; Height, 1984: 4 m; Height, 2024: 5 m.",
            "Gate: South; Note: shut in May.",
            "Boats",
            "Boat: Tern; Length: 12 m.",
            "By the log."
        ]
    );
    assert_eq!(
        document.structure.tables[2].caption.as_deref(),
        Some("Boats")
    );
}
