id: lund-2014-programs
title: Language technology, Lund, October 2014, the programming items
solutions: open
parts:
  - title: 2.3 Programming
    prompt: |
      Write the parts of Brown clustering in Java, for a corpus of up to a million tokens. A bare method is enough: it needs
      no class and no imports. A method may call those that you wrote for the earlier questions, but must bring any other
      helper with it. It must leave its arguments as they were. Code that does not compile is read by a person.

      Letter case is kept, and there are no start or end symbols. Logarithms are to base 2. The probability of a word is its
      count over the number of tokens, $N$, and that of a bigram is its count over the number of bigrams, $N - 1$. The
      methods are tried on the tiny corpus “{{ corpus }}”, and on others.
    data:
      corpus: a b a b a c a b a b a
      unigrams: {a: 6, b: 4, c: 1}
      bigrams: {a b: 4, b a: 4, a c: 1, c a: 1}
      # Of a million tokens, so that the product of two counts does not fit an int.
      many_unigrams: {a: 500000, b: 300000, c: 200000}
      many_bigrams: {a a: 100000, a b: 250000, a c: 150000, b a: 280000, b c: 19999, c a: 120000, c b: 49999, c c: 30001}
      in_code: true
    # Enough for a calculation in float.
    marking: {tolerance: 0.01%}
    items:
      - id: 2.3.1
        points: 3
        prompt: |
          Write `List<String> tokenize(File input)`, which returns the tokens of a file in UTF-8. Tokens, punctuation marks
          among them, are separated by white space: one or more spaces, tabs or line breaks. The method may throw
          `IOException`.
        solver: corpus_tokens
        program:
          language: java
          function: tokenize
          arguments: [corpus]
          limits: {seconds: 10}
          public:
            - {corpus: $corpus}
            - {corpus: "The cat sat .\nOn  the mat ,\n\n it slept\n"}
          random: {generator: random_corpus, public: 2, hidden: 8}
          model: |
            List<String> tokenize(File input) throws IOException {
                List<String> tokens = new ArrayList<>();
                try (Scanner scanner = new Scanner(input, "UTF-8")) {
                    while (scanner.hasNext()) tokens.add(scanner.next());
                }
                return tokens;
            }
      - id: 2.3.2
        points: 3
        prompt: Write `Map<String, Integer> countUnigrams(List<String> text)`, which counts each word.
        solver: ngram_counts
        given: {order: 1}
        program:
          language: java
          function: countUnigrams
          arguments: [text]
          keeps_arguments: true
          limits: {seconds: 10}
          public: [{text: $corpus}, {text: The cat saw the cat .}]
          random: {generator: random_text, public: 2, hidden: 8}
          model: |
            Map<String, Integer> countUnigrams(List<String> text) {
                Map<String, Integer> counts = new HashMap<>();
                for (String word : text) counts.merge(word, 1, Integer::sum);
                return counts;
            }
      - id: 2.3.3
        points: 5
        prompt: |
          Write `Map<String, Integer> countBigrams(List<String> text)`, which counts each bigram that occurs. A key is the two
          words with one space between them, as in `"the table"`.
        solver: ngram_counts
        given: {order: 2}
        program:
          language: java
          function: countBigrams
          arguments: [text]
          keeps_arguments: true
          calls: [2.3.2]
          limits: {seconds: 10}
          public: [{text: $corpus}, {text: The cat saw the cat .}]
          random: {generator: random_text, public: 2, hidden: 8}
          model: |
            Map<String, Integer> countBigrams(List<String> text) {
                Map<String, Integer> counts = new HashMap<>();
                for (int i = 1; i < text.size(); i++) counts.merge(text.get(i - 1) + " " + text.get(i), 1, Integer::sum);
                return counts;
            }
      - id: 2.3.4
        points: 5
        prompt: |
          Write `double entropy(Map<String, Integer> map)`, which takes the unigram counts and returns

          $$\sum_w P(w) \log_2 P(w)$$

          In spite of the method's name, there is no minus before this sum. It is the opposite of the entropy, and is never
          positive.
        solver: unigram_entropy
        given: {minus_sign: false}
        mistakes:
          sign: {credit: 80%, feedback: This is the entropy itself. The sum asked for has no minus before it.}
        program:
          language: java
          function: entropy
          arguments: [unigrams]
          keeps_arguments: true
          limits: {seconds: 10}
          public: [{unigrams: $unigrams}, {unigrams: $many_unigrams}]
          random: {generator: random_unigrams, public: 2, hidden: 8}
          model: |
            double entropy(Map<String, Integer> map) {
                double tokens = 0, sum = 0;
                for (int count : map.values()) tokens += count;
                for (int count : map.values()) sum += count / tokens * Math.log(count / tokens);
                return sum / Math.log(2);
            }
      - id: 2.3.5
        points: 8
        prompt: |
          Let each word be a class of its own. Write `double ami(Map<String, Integer> map, Map<String, Integer> bigramMap)`,
          which takes the unigram and the bigram counts and returns the average mutual information:

          $$\sum_{c_i, c_{i+1}} P(c_i, c_{i+1}) \log_2 \frac{P(c_i, c_{i+1})}{P(c_i) P(c_{i+1})}$$
        solver: word_mutual_information
        mistakes:
          all-over-tokens: {credit: 50%, feedback: 'There are N tokens, but only N - 1 bigrams.'}
        program:
          language: java
          function: ami
          arguments: [unigrams, bigrams]
          keeps_arguments: true
          calls: [2.3.4]
          limits: {seconds: 10}
          public:
            - {unigrams: $unigrams, bigrams: $bigrams}
            - {unigrams: $many_unigrams, bigrams: $many_bigrams}
          random: {generator: random_counts, public: 2, hidden: 8}
          model: |
            double ami(Map<String, Integer> map, Map<String, Integer> bigramMap) {
                double tokens = 0, sum = 0;
                for (int count : map.values()) tokens += count;
                for (Map.Entry<String, Integer> bigram : bigramMap.entrySet()) {
                    String[] words = bigram.getKey().split(" ");
                    double joint = bigram.getValue() / (tokens - 1);
                    sum += joint * Math.log(joint / (map.get(words[0]) / tokens * map.get(words[1]) / tokens));
                }
                return sum / Math.log(2);
            }
      - id: 2.3.6
        points: 12
        prompt: |
          Write `Set<String> bestPair(List<String> text)`, one step of the clustering. For each pair of different words, it
          merges the two into one class and computes the average mutual information of the text that results. It returns the
          pair for which this is highest; of tied pairs, any. You may merge by replacing both words, in a copy of the text, with
          a dummy symbol such as `#temp`.
        solver: best_merge
        program:
          language: java
          function: bestPair
          arguments: [text]
          keeps_arguments: true
          calls: [2.3.2, 2.3.3, 2.3.4, 2.3.5]
          limits: {seconds: 10}
          public: [{text: $corpus}]
          random: {generator: random_text, public: 4, hidden: 15}
          model: |
            Set<String> bestPair(List<String> text) {
                List<String> words = new ArrayList<>(new TreeSet<>(text));
                Set<String> best = null;
                double highest = Double.NEGATIVE_INFINITY;
                for (int i = 0; i < words.size(); i++) {
                    for (int j = i + 1; j < words.size(); j++) {
                        Set<String> pair = Set.of(words.get(i), words.get(j));
                        List<String> merged = new ArrayList<>();
                        for (String word : text) merged.add(pair.contains(word) ? "#temp" : word);
                        double information = ami(countUnigrams(merged), countBigrams(merged));
                        if (information > highest) {
                            highest = information;
                            best = pair;
                        }
                    }
                }
                return best;
            }
      - id: 2.3.8
        points: 12
        prompt: |
          A faster version keeps a table of what each merge would lose. It is built from the share of two clusters in the
          average mutual information:

          $$Q(c_1, c_2) = P(c_1, c_2) \log_2 \frac{P(c_1, c_2)}{P(c_1) P(c_2)} + P(c_2, c_1) \log_2 \frac{P(c_2, c_1)}{P(c_2) P(c_1)}$$

          Write the method that computes $Q$ from the two clusters and the counts of words and of word bigrams:

          ```java
          double twoClassMI(Set<String> c1, Set<String> c2,
                            Map<String, Integer> map, Map<String, Integer> bigramMap)
          ```

          A term whose pair of clusters never occurs is 0. The two clusters may be the same one, and the formula then holds as
          it stands, with both terms.
        solver: two_class_information
        mistakes:
          all-over-tokens: {credit: 50%, feedback: 'There are N tokens, but only N - 1 bigrams.'}
        program:
          language: java
          function: twoClassMI
          arguments: [first, second, unigrams, bigrams]
          keeps_arguments: true
          calls: [2.3.4, 2.3.5]
          limits: {seconds: 10}
          public:
            - {first: a, second: b}
            - {first: a, second: c}
            - {first: b, second: c}
            - {first: a, second: b c}
            - {first: a c, second: a c}
            - {first: a, second: b c, unigrams: $many_unigrams, bigrams: $many_bigrams}
          random: {generator: random_classes, public: 3, hidden: 12}
          model: |
            double twoClassMI(Set<String> c1, Set<String> c2, Map<String, Integer> map, Map<String, Integer> bigramMap) {
                return term(c1, c2, map, bigramMap) + term(c2, c1, map, bigramMap);
            }

            double term(Set<String> left, Set<String> right, Map<String, Integer> map, Map<String, Integer> bigramMap) {
                double tokens = 0, pLeft = 0, pRight = 0, joint = 0;
                for (int count : map.values()) tokens += count;
                for (String word : left) pLeft += map.get(word) / tokens;
                for (String word : right) pRight += map.get(word) / tokens;
                for (String first : left)
                    for (String second : right) joint += bigramMap.getOrDefault(first + " " + second, 0) / (tokens - 1);
                return joint == 0 ? 0 : joint * Math.log(joint / (pLeft * pRight)) / Math.log(2);
            }
