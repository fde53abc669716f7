package topolens.agent;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.signature.SignatureReader;
import org.objectweb.asm.signature.SignatureVisitor;

/** Turns the signature of a field or a class into the notation of TypeNames. */
final class Signature extends SignatureVisitor {
  /** The type parameters of a class. */
  final List<String> parameters = new ArrayList<>();

  private final Collection<String> classes;
  private final List<Signature> arguments = new ArrayList<>();
  private String name = TypeNames.ANY;
  private String brackets = "";

  /** Adds each class that the field's type or the superclass names to the collection. */
  Signature(String signature, Collection<String> classes) {
    this(classes);
    if (signature.startsWith("<") || signature.startsWith("L")) {
      new SignatureReader(signature).accept(this);
    } else {
      new SignatureReader(signature).acceptType(this);
    }
  }

  private Signature(Collection<String> classes) {
    super(Opcodes.ASM9);
    this.classes = classes;
  }

  /** Returns the field's type, or the superclass. */
  String first() {
    List<String> texts = new ArrayList<>();
    arguments.forEach(argument -> texts.add(argument.first()));
    return TypeNames.withArguments(name, texts) + brackets;
  }

  @Override
  public void visitFormalTypeParameter(String parameter) {
    parameters.add(parameter);
  }

  @Override
  public SignatureVisitor visitClassBound() {
    return ignored();
  }

  @Override
  public SignatureVisitor visitInterfaceBound() {
    return ignored();
  }

  @Override
  public SignatureVisitor visitInterface() {
    return ignored();
  }

  @Override
  public void visitBaseType(char descriptor) {
    name = Type.getType(String.valueOf(descriptor)).getClassName();
  }

  @Override
  public void visitTypeVariable(String variable) {
    name = variable;
  }

  @Override
  public SignatureVisitor visitArrayType() {
    brackets += "[]";
    return this;
  }

  @Override
  public void visitClassType(String internalName) {
    name = internalName.replace('/', '.');
  }

  @Override
  public void visitInnerClassType(String simpleName) {
    name += "$" + simpleName;
    arguments.clear();
  }

  @Override
  public void visitTypeArgument() {
    arguments.add(new Signature(classes));
  }

  /** A wildcard counts as its bound, because Kotlin adds wildcards that its code does not show. */
  @Override
  public SignatureVisitor visitTypeArgument(char wildcard) {
    visitTypeArgument();
    return arguments.get(arguments.size() - 1);
  }

  @Override
  public void visitEnd() {
    classes.add(name);
  }

  private static SignatureVisitor ignored() {
    return new Signature(new ArrayList<>());
  }
}
