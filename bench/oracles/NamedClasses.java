import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeKind;
import javax.tools.*;

/**
 * Attributes the files on standard input, one a line, as one compilation. Prints "user -> declarer" for each identifier
 * or qualified name that javac binds to a class of another of those files. Errors, such as missing jars, are ignored.
 */
public class NamedClasses {
  public static void main(String[] args) throws IOException {
    List<String> paths = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).lines().toList();
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    files.setLocation(StandardLocation.CLASS_PATH, List.of());
    List<String> options = List.of("-proc:none", "-XDshould-stop.ifError=ATTR", "-XDshould-stop.ifNoError=ATTR");
    JavacTask task =
        (JavacTask) compiler.getTask(null, files, ignored -> {}, options, null, files.getJavaFileObjectsFromStrings(paths));
    Trees trees = Trees.instance(task);
    Iterable<? extends CompilationUnitTree> units = task.parse();

    // Attribution adds trees that nobody wrote, such as the types of `var` and of a lambda's parameters.
    Set<Tree> written = Collections.newSetFromMap(new IdentityHashMap<>());
    new TreeScanner<Void, Void>() {
      @Override
      public Void scan(Tree tree, Void unused) {
        if (tree instanceof IdentifierTree || tree instanceof MemberSelectTree) written.add(tree);
        return super.scan(tree, null);
      }
    }.scan(units, null);
    task.analyze();

    Map<Element, String> declarers = new HashMap<>();
    for (CompilationUnitTree unit : units)
      for (Tree type : unit.getTypeDecls())
        declarers.putIfAbsent(trees.getElement(new TreePath(new TreePath(unit), type)), unit.getSourceFile().getName());

    Set<String> edges = new TreeSet<>();
    for (CompilationUnitTree unit : units) {
      String user = unit.getSourceFile().getName();
      new TreePathScanner<Void, Void>() {
        @Override
        public Void scan(Tree tree, Void unused) {
          if (written.contains(tree)) {
            Element named = trees.getElement(new TreePath(getCurrentPath(), tree));
            // A name that cannot be resolved gets a made-up class.
            if (named instanceof TypeElement && named.asType().getKind() != TypeKind.ERROR) {
              while (named.getEnclosingElement() instanceof TypeElement outer) named = outer;
              String declarer = declarers.get(named);
              if (declarer != null && !declarer.equals(user)) edges.add(user + " -> " + declarer);
            }
          }
          return super.scan(tree, null);
        }
      }.scan(new TreePath(unit), null);
    }
    System.out.println(String.join("\n", edges));
  }
}
