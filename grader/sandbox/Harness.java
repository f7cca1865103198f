/* Calls a student's method once for each line of JSON. It is joined into one line above the student's code. */
class GraderHarness {
  String text; int at;

  public static void main(String[] names) throws Exception {
    PrintStream replies = new PrintStream(new FileOutputStream(FileDescriptor.out), true, "UTF-8");
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
    System.setOut(System.err);
    System.setIn(InputStream.nullInputStream());
    java.lang.reflect.Method method = null;
    for (int i = 2; i < names.length; i++) {
      try {
        for (var each : Class.forName(names[i], false, GraderHarness.class.getClassLoader()).getDeclaredMethods())
          if (method == null && each.getName().equalsIgnoreCase(names[0]) && each.getParameterCount() == Integer.parseInt(names[1])) method = each;
      } catch (ClassNotFoundException nested) { continue; }
    }
    if (method == null) { System.err.println("there is no method called " + names[0] + " with " + names[1] + " parameter(s)"); return; }
    method.setAccessible(true);
    replies.println("{\"ready\": true}");
    for (String line; (line = requests.readLine()) != null; ) replies.println(call(method, line));
    Runtime.getRuntime().halt(0);
  }

  static String call(java.lang.reflect.Method method, String line) throws Exception {
    GraderHarness parser = new GraderHarness();
    parser.text = line;
    List<?> given = (List<?>) ((Map<?, ?>) parser.value()).get("arguments");
    Object[] arguments = new Object[given.size()];
    Object self = null;
    try {
      for (int i = 0; i < arguments.length; i++) arguments[i] = as(given.get(i), method.getGenericParameterTypes()[i]);
      if (!java.lang.reflect.Modifier.isStatic(method.getModifiers())) {
        var constructor = method.getDeclaringClass().getDeclaredConstructor();
        constructor.setAccessible(true);
        self = constructor.newInstance();
      }
      String before = json(arguments), value = json(method.invoke(self, arguments));
      return "{\"value\": " + value + ", \"changed\": " + !before.equals(json(arguments)) + "}";
    } catch (java.lang.reflect.InvocationTargetException thrown) {
      if (thrown.getCause() instanceof OutOfMemoryError) return "{\"ending\": \"memory\"}";
      String place = "";
      for (StackTraceElement frame : thrown.getCause().getStackTrace())
        if (place.isEmpty() && "Answer.java".equals(frame.getFileName()) && frame.getLineNumber() > 1) place = " (line " + (frame.getLineNumber() - 1) + ")";
      return "{\"error\": " + json(thrown.getCause() + place) + "}";
    } catch (ReflectiveOperationException | RuntimeException mismatch) {
      return "{\"ending\": \"not-compiled\", \"message\": \"the method cannot be called with the parameters that the question gives\"}";
    }
  }

  /* The JSON value as the type that the method declares. A text for a file becomes a file. */
  static Object as(Object value, java.lang.reflect.Type type) throws Exception {
    java.lang.reflect.Type[] inner = {Object.class, Object.class};
    if (type instanceof java.lang.reflect.ParameterizedType) {
      inner = ((java.lang.reflect.ParameterizedType) type).getActualTypeArguments();
      type = ((java.lang.reflect.ParameterizedType) type).getRawType();
    }
    Class<?> kind = type instanceof Class ? (Class<?>) type : Object.class;
    if (kind == File.class || kind == Path.class) {
      Path path = Files.writeString(Paths.get("input.txt"), (String) value);
      return kind == File.class ? path.toFile() : path;
    }
    if (value instanceof Map) {
      Map<Object, Object> map = SortedMap.class.isAssignableFrom(kind) ? new TreeMap<>() : new LinkedHashMap<>();
      for (var entry : ((Map<?, ?>) value).entrySet()) map.put(entry.getKey(), as(entry.getValue(), inner[1]));
      return map;
    }
    if (value instanceof List && kind.isArray()) {
      List<?> list = (List<?>) value;
      Object array = java.lang.reflect.Array.newInstance(kind.getComponentType(), list.size());
      for (int i = 0; i < list.size(); i++) java.lang.reflect.Array.set(array, i, as(list.get(i), kind.getComponentType()));
      return array;
    }
    if (value instanceof List) {
      Collection<Object> items = SortedSet.class.isAssignableFrom(kind) ? new TreeSet<>() : Set.class.isAssignableFrom(kind) ? new LinkedHashSet<>() : kind == LinkedList.class ? new LinkedList<>() : new ArrayList<>();
      for (Object each : (List<?>) value) items.add(as(each, inner[0]));
      return items;
    }
    if (value instanceof Number && (kind == double.class || kind == Double.class)) return ((Number) value).doubleValue();
    if (value instanceof Number && (kind == long.class || kind == Long.class)) return ((Number) value).longValue();
    return value;
  }

  static String json(Object value) {
    if (value == null || value instanceof Number || value instanceof Boolean) return String.valueOf(value);
    if (value instanceof Map) {
      StringJoiner pairs = new StringJoiner(",", "{", "}");
      for (var entry : ((Map<?, ?>) value).entrySet()) pairs.add(json(String.valueOf(entry.getKey())) + ":" + json(entry.getValue()));
      return pairs.toString();
    }
    StringJoiner items = new StringJoiner(",", "[", "]");
    if (value instanceof Collection) for (Object each : (Collection<?>) value) items.add(json(each));
    else if (value.getClass().isArray()) for (int i = 0; i < java.lang.reflect.Array.getLength(value); i++) items.add(json(java.lang.reflect.Array.get(value, i)));
    else {
      StringBuilder quoted = new StringBuilder("\"");
      for (char c : value.toString().toCharArray())
        if (c < 32 || c > 126 || c == '"' || c == '\\') quoted.append('\\').append('u').append(Integer.toHexString(0x10000 + c).substring(1)); else quoted.append(c);
      return quoted.append('"').toString();
    }
    return items.toString();
  }

  /* Reads only what the grader writes: JSON in ASCII, with no spaces between its parts. */
  Object value() {
    char first = text.charAt(at++);
    if (first == '[' || first == '{') {
      List<Object> list = new ArrayList<>();
      Map<Object, Object> map = new LinkedHashMap<>();
      while ("]}".indexOf(text.charAt(at)) < 0) {
        if (text.charAt(at) == ',') at++;
        Object each = value();
        if (first == '{') { at++; map.put(each, value()); } else list.add(each);
      }
      at++;
      return first == '{' ? map : list;
    }
    if (first == '"') {
      StringBuilder string = new StringBuilder();
      for (char c; (c = text.charAt(at++)) != '"'; string.append(c))
        if (c == '\\') c = (c = text.charAt(at++)) == 'u' ? (char) Integer.parseInt(text.substring(at, at += 4), 16) : "\"\\\n\r\t\b\f".charAt("\"\\nrtbf".indexOf(c));
      return string.toString();
    }
    int start = at - 1;
    while (",]}".indexOf(text.charAt(at)) < 0) at++;
    String word = text.substring(start, at);
    if (word.equals("null")) return null;
    if (word.equals("true") || word.equals("false")) return word.equals("true");
    return word.matches("-?\\d{1,9}") ? (Object) Integer.valueOf(word) : word.matches("-?\\d{1,18}") ? (Object) Long.valueOf(word) : (Object) Double.valueOf(word);
  }
}
