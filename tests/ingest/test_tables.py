import gzip

import numpy as np
import pytest

CLEAN = "a,b,label\n1.5,-2,café\n1234.25,,007\n3,4,NA\n"
SAMPLES = [[1.5, -2], [1234.25, np.nan], [3, 4]]
MANY = "x,z,label\n" + "1.5,2,a\n" * 300

FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands points": "a;b;label\n1,5;-2;café\n1.234,25;;007\n3;4;NA\n",
    "thousands commas": CLEAN.replace("1234.25", '"1,234.25"'),
    "aligned": " a        b  label\n 1.5     -2  café \n\n1234.25   ?  007\n 3\t4  NA\n",
    "padded": CLEAN.replace(",", " , "),
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "utf-16": CLEAN.encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "title": "Study 4, spring\n\n" + CLEAN,
    "title as wide as the table": "Report\nBy: me, today, here\n" + CLEAN,
    "padded title": "Study 4,,\n,,\n" + CLEAN,
    "commented header": "# " + CLEAN,
    "empty rows": "\n" + CLEAN.replace("007\n", "007\n\n,,\n") + ",,\n",
    "closing delimiter": CLEAN.replace("\n", ",\n"),
    "closing delimiter below the header": CLEAN.replace("\n", ",\n").replace("label,", "label"),
    "saved index": ",a,b,label\n7,1.5,-2,café\n2,1234.25,n/a,007\n5,3,4,NA\n",
    "row names from R": '"a" "b" "label"\n"7" 1.5 -2 "café"\n"2" 1234.25 NA "007"\n"5" 3 4 "NA"\n',
    "unquoted row names": "a\tb\tlabel\n1\t1.5\t-2\tcafé\n2\t1234.25\tNA\t007\n3\t3\t4\tNA\n",
    "no header": CLEAN.partition("\n")[2],
    "no header, closing delimiter": CLEAN.partition("\n")[2].replace("\n", ",\n"),
    "numbered header": CLEAN.replace("a,b,", "0,1,"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_saving_gives_the_same_table(write, read, form):
    (domain,) = read(write("t.csv", FORMS[form]), label="last").domains
    np.testing.assert_array_equal(domain.samples, SAMPLES)
    assert domain.labels.tolist() == ["café", "007", "NA"]
    assert domain.ids.tolist() == ["1", "2", "3"]


def test_signs_and_digits_as_people_type_them(write, read):
    text = "x,label\n\u22121.5,a\n2.5-,a\n\uff13\uff0e\uff15,a\n"
    assert read(write("t.csv", text)).domains[0].samples.tolist() == [[-1.5], [-2.5], [3.5]]


def test_a_tick_or_nothing_is_one_or_zero(write, read):
    dataset = read(write("t.csv", "u,smokes,label\n1,x,a\n2,,b\n"))
    assert dataset.domains[0].samples.tolist() == [[1, 1], [2, 0]]


def test_the_named_code_page_leaves_unicode_files_alone(write, read):
    text = "x,label\n1,кошка\n"
    dataset = read(write("a.csv", text), write("b.csv", text.encode("cp1251")), encoding="cp1251")
    assert [domain.labels.tolist() for domain in dataset.domains] == [["кошка"]] * 2


def test_columns_match_by_name_and_categories_are_shared(write, read):
    source = write("s.csv", "Size,colour,ok,Class\n1,red,True,a\n2,Blue,False,b\n")
    target = write("t.csv", ",OK, COLOUR,size \n0,TRUE,blue ,3\n1,false,green,4\n2,,?,5\n")
    dataset = read(source, target)
    levels = ("colour=Blue", "colour=green", "colour=red", "ok=False", "ok=True")
    assert dataset.columns == ("Size", *levels)
    assert dataset.domains[0].samples.tolist() == [[1, 0, 0, 1, 0, 1], [2, 1, 0, 0, 1, 0]]
    expected = [[3, 1, 0, 0, 0, 1], [4, 0, 1, 0, 1, 0], [5, *[np.nan] * 5]]
    np.testing.assert_array_equal(dataset.domains[1].samples, expected)
    assert dataset.domains[1].labels.tolist() == ["", "", ""]
    assert "'class'" in dataset.notes[0]
    assert "has no column 'class'" in dataset.domains[1].notes[0]


@pytest.mark.parametrize("header", ["u,v", "400,410", None])
@pytest.mark.parametrize("labels", [["1", "2", "1"], ["", "", ""], ["a b", "1,5", "?"], None])
@pytest.mark.parametrize("label_first", [True, False])
def test_target_labels_have_no_effect_on_samples(write, read, header, labels, label_first):
    def table(name, labels):
        rows = [header.split(",")] if header else []
        rows += [["1.5", "2"], ["3", "4"], ["5", "6"]]
        if labels is not None:
            for row, label in zip(rows, ["kind"] * bool(header) + labels, strict=True):
                row.insert(0 if label_first else 2, label)
        return write(name, "".join(";".join(row) + "\n" for row in rows))

    label = "kind" if header else "1" if label_first else "last"
    dataset = read(table("s.csv", ["1", "2", "2"]), table("t.csv", labels), label=label)
    assert dataset.domains[1].samples.tolist() == [[1.5, 2], [3, 4], [5, 6]]
    assert dataset.domains[1].labels.tolist() == (labels or ["", "", ""])


def test_a_closing_delimiter_in_one_file_does_not_move_the_label(write, read):
    a, b = read(write("a.csv", "1,2,0,\n"), write("b.csv", "3,4,1\n"), label="last").domains
    assert (a.labels.tolist(), b.labels.tolist(), b.samples.tolist()) == (["0"], ["1"], [[3, 4]])


@pytest.mark.parametrize("first", ["?,?,?,a", ",,,a"])
def test_a_first_sample_with_gaps_is_neither_title_nor_header(write, read, first):
    (domain,) = read(write("t.csv", f"{first}\n1,2,3,b\n4,5,6,c\n"), label="4").domains
    assert domain.labels.tolist() == ["a", "b", "c"]


def test_a_row_of_missing_values_is_a_sample_and_an_empty_row_is_none(write, read):
    (domain,) = read(write("t.csv", "x,z,label\n1,2,a\n,,\n?,NA,\n\n3,4,b\n ")).domains
    np.testing.assert_array_equal(domain.samples, [[1, 2], [np.nan, np.nan], [3, 4]])


def test_a_lone_column_may_have_a_space_in_its_name(write, read):
    dataset = read(write("s.csv", "body mass,label\n1,a\n"), write("t.csv", "body mass\n2\n3\n"))
    assert dataset.domains[1].samples.tolist() == [[2], [3]]


def test_domain_and_id_columns(write, read, refusal):
    write("t.csv", "key,site,x,y\n01,south,1,a\n02,North,2,b\n03,South ,3,\n")
    north, south = read("t.csv", domain="Site", id="key").domains
    assert (north.name, north.ids.tolist(), north.samples.tolist()) == ("North", ["02"], [[2]])
    assert (south.ids.tolist(), south.labels.tolist()) == (["01", "03"], ["a", ""])
    assert read("t.csv", domain="site").domains[1].ids.tolist() == ["1", "3"]
    assert "several domains" in refusal("one=t.csv", domain="site")
    assert "different columns" in refusal("t.csv", domain="site", label="site")


def test_ids_dates_and_empty_columns_are_left_out_and_named(write, read):
    rows = [f"{n % 5},{29 - n},n{n},1.2.200{n % 3},,{n / 4},{n * n},a\n" for n in range(30)]
    write("t.csv", "patient_id,counter,name,day,blank,index,paid,label\n" + "".join(rows))
    dataset = read("t.csv", label="label")
    assert dataset.columns == ("index", "paid")
    assert dataset.notes == (
        "Columns left out as ids or row numbers: patient_id, counter.",
        "Columns left out as ids or free text: name.",
        "Columns left out as dates: day.",
        "Columns left out as empty: blank.",
    )
    assert read("t.csv", categorical=("patient_id",)).columns[4] == "patient_id=4"


def test_y_is_a_feature_beside_a_better_name(write, read):
    assert read(write("t.csv", "x,y,label\n1,2,a\n")).columns == ("x", "y")


def test_spellings_of_a_label_are_reported(write, read):
    dataset = read(write("t.csv", "x;label\n1,5;Top\n2;top \n3;1,0\n"), label="label")
    assert dataset.domains[0].labels.tolist() == ["Top", "top", "1"]
    assert dataset.notes == ("These spellings count as one label: Top = top.",)


def test_an_ambiguous_comma_needs_the_flag(write, read, refusal):
    write("t.csv", "x;label\n7;a\n1,234;b\n")
    assert "line 3, column 'x': '1,234' could have decimals or thousands" in refusal("t.csv")
    assert read("t.csv", decimal=",").domains[0].samples.tolist() == [[7], [1.234]]
    assert read("t.csv", decimal=".").domains[0].samples.tolist() == [[7], [1234]]


def test_a_code_page_is_noted_and_can_be_named(write, read, refusal):
    write("t.csv", "x,label\n1,кошка\n".encode("cp1251"))
    assert "unknown" in refusal("t.csv", encoding="cyril")
    assert "--encoding" in read("t.csv").domains[0].notes[0]
    assert read("t.csv", encoding="cp1251").domains[0].labels.tolist() == ["кошка"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (MANY + "\n,,\noops,2,a\n", {}, "line 304, column 'x': 'oops' is not a number"),
        (MANY + '1,"2,5",a\n', {}, "line 302, column 'z': '2,5' needs the decimal mark ','"),
        (MANY + "1,-inf,a\n", {}, "line 302, column 'z': '-inf' is infinite"),
        (MANY + "1,2\n", {}, "line 302: the header has 3 cells but this row has 2"),
        (MANY + "1,2,3,a\n", {}, "line 302: the header has 3 cells but this row has 4"),
        (MANY + "1,2,3,4,a\n", {}, "line 302: the header has 3 cells but this row has 5"),
        (MANY + '1,2,"a\n1,2,a\n', {}, "quotation mark"),
        (MANY + '1,2,"a\n1,2,a"\n', {}, "line 302, column 'label'"),
        ("x,label\n1,2,a\n3,4,b\n", {}, "line 2: the header has 2 cells but this row has 3"),
        ("x,label\nkg,\n1,a\n2,b\n", {}, "if this row holds units"),
        ("n,x,label\nu,1,a\n\nSource: me,,\n", {}, "line 4: 'Source: me' looks like a remark"),
        ("x,label\n" + "".join(f"{n}.5,a\n-,a\n-,b\n" for n in range(10)), {}, "'-' is not a"),
        ("x,label\n10%,a\n20%,b\n", {}, "'10%' is not a number"),
        ("oops,2,a\n1,2,a\n1,2,b\n", {"label": "3"}, "line 1, column '1': 'oops'"),
        ("1,2\n1,2,a\n1,2,b\n", {"label": "3"}, "line 1: other rows have 3 cells"),
        ("name,x,label\nu,1,a\nv,2,b\nTotal,3,\n", {}, "line 4: 'Total' looks like"),
        ("x,X ,label\n1,2,a\n", {}, "two columns are called 'X'"),
        ("u,v\n1,2\n", {}, "--label one of u, v"),
        ("x,class,target\n1,2,3\n", {}, "--label one of class, target"),
        ("1,2\n3,4\n", {}, "a number from 1 to 2 or last"),
        (CLEAN, {"label": "lable"}, "did you mean 'label'"),
        (MANY, {"id": "z"}, "line 3, column 'z': '2' is also the id"),
        (CLEAN, {"domain": "b"}, "line 3, column 'b': '' is empty"),
        ("id,label\n1,a\n", {}, "no column is left"),
        ("x,label\n", {}, "no rows"),
        ("\n", {}, "empty"),
        (b"\x01\0\0\x02" * 50, {}, "not a text table"),
        (gzip.compress(MANY.encode())[:30], {}, "gzip file is cut"),
    ],
    ids=lambda value: ascii(value[-24:]) if isinstance(value, str) else "",
)
def test_mistakes_name_their_place(write, refusal, text, options, message):
    found = refusal(write("t.csv", text), **options)
    assert found.startswith("t.csv")
    assert message in found


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("a,c\n1,2\n", "t.csv: lacks the column 'b' of s.csv (it has c)"),
        ("a,b,class_name\n1,2,x\n", "s.csv: lacks the column 'class_name' of t.csv"),
        ("a,b\n1,low\n2,high\n", "t.csv, line 2, column 'b': 'low' is not a number"),
        ("1,2\n3,4\n", "t.csv: has no header but s.csv has"),
    ],
)
def test_files_that_do_not_match(write, refusal, target, message):
    assert message in refusal(write("s.csv", CLEAN), write("t.csv", target))
