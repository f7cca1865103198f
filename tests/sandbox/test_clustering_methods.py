# ruff: noqa: E501

import pytest

import grader

pytestmark = pytest.mark.usefixtures("java")

EXAM = "lund-2014"

OTHERWISE_WRITTEN = {
    "2.3.1": """
        import java.nio.file.Files;
        public class Tokenizer {
            public static List<String> tokenize(File input) throws Exception {
                return Arrays.asList(Files.readString(input.toPath()).trim().split("\\\\s+"));
            }
        }""",
    "2.3.4": """
        static double entropy(Map<String, Integer> map) {
            float n = map.values().stream().reduce(0, Integer::sum);
            return map.values().stream().mapToDouble(c -> c / n * Math.log10(c / n) / Math.log10(2)).sum();
        }""",
    # It needs no earlier method, and of tied pairs takes the last.
    "2.3.6": """
        Set<String> bestPair(List<String> text) {
            Set<String> best = null;
            double top = -1e9;
            for (String x : new HashSet<>(text)) for (String y : new HashSet<>(text)) {
                if (x.equals(y)) continue;
                List<String> t = new ArrayList<>(text);
                Collections.replaceAll(t, x, y);
                double sum = 0;
                for (int i = 1; i < t.size(); i++) {
                    double joint = 0;
                    for (int j = 1; j < t.size(); j++) if (t.subList(i - 1, i + 1).equals(t.subList(j - 1, j + 1))) joint++;
                    sum += Math.log(joint / Collections.frequency(t, t.get(i - 1)) / Collections.frequency(t, t.get(i)));
                }
                if (sum >= top) { top = sum; best = Set.of(x, y); }
            }
            return best;
        }""",
}


@pytest.fixture(scope="module")
def exam():
    return grader.load_exam(EXAM)


@pytest.fixture(scope="module")
def models(exam):
    return {id_: item.program.model_answer() for id_, item in exam.items.items() if item.program}


def test_the_model_methods_earn_every_point(exam, models):
    assert grader.check(exam, models).points == 48


def test_methods_written_in_other_ways(exam):
    result = grader.check(exam, OTHERWISE_WRITTEN)
    assert {result.marks[item].status for item in OTHERWISE_WRITTEN} == {"correct"}


@pytest.mark.parametrize(
    ("item", "right", "wrong", "mistake"),
    [
        ("2.3.1", "while (scanner.hasNext()) tokens.add(scanner.next());", 'tokens = List.of(scanner.nextLine().split(" "));', "first-line-only"),
        ("2.3.1", "tokens.add(scanner.next())", 'tokens.addAll(List.of(scanner.nextLine().split("\\\\s+")))', "empty-tokens"),
        ("2.3.1", '"UTF-8")', '"UTF-8").useDelimiter("\\\\W+")', "punctuation-dropped"),
        ("2.3.2", "merge(word, 1, Integer::sum)", "put(word, counts.getOrDefault(word, -1) + 1)", "starts-at-zero"),
        ("2.3.3", '+ " " +', "+", "no-space"),
        ("2.3.3", "i < text.size()", "i <= text.size()", None),
        ("2.3.4", "return sum", "return -sum", "sign"),
        ("2.3.4", "double tokens = 0, sum = 0;", "int tokens = 0; double sum = 0;", "integer-division"),
        ("2.3.5", "(tokens - 1)", "tokens", "all-over-tokens"),
        ("2.3.5", " / Math.log(2)", "", "natural-log"),
        ("2.3.5", "map.get(words[0]) / tokens * map.get(words[1])", "map.get(words[0]) * map.get(words[1]) / tokens", "overflow"),
        ("2.3.6", "= ami(", "= -ami(", "lowest"),
        ("2.3.6", "return best;", 'for (String word : best) Collections.replaceAll(text, word, "#temp"); return best;', "changes-input"),
        ("2.3.6", "Set.of(words.get(i), words.get(j))", "new HashSet<>(List.of(words.get(i), words.get(j - 1)))", "word-with-itself"),
        ("2.3.8", " + term(c2, c1, map, bigramMap)", "", "one-direction"),
        ("2.3.8", "joint == 0 ? 0 : ", "", "log-of-zero"),
    ],
)  # fmt: skip
def test_a_typical_bug_fails_and_is_named(exam, models, item, right, wrong, mistake):
    assert right in models[item]
    earlier = {each: models[each] for each in ("2.3.2", "2.3.3", "2.3.5") if item == "2.3.6"}
    mark = grader.check(exam, {**earlier, item: models[item].replace(right, wrong)}).marks[item]
    assert (mark.status in ("wrong", "partial"), mark.mistake) == (True, mistake), mark.feedback()


def test_a_bug_in_an_earlier_method_is_not_paid_for_twice(exam, models):
    answers = {item: models[item] for item in ("2.3.2", "2.3.3", "2.3.6")}
    result = grader.check(exam, {**answers, "2.3.5": models["2.3.5"].replace("return sum", "return -sum")})
    assert (result.marks["2.3.5"].mistake, result.marks["2.3.6"].status) == ("sign", "review")
