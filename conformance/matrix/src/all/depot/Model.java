package depot;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import com.google.gson.annotations.SerializedName;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecordBase;

/** The classes that the depot stores. Each comment lists all facts of its type. */
public final class Model {
  private Model() {}

  // > type Model$Parcel: kind = class; field.id = String; field.weight_grams = long
  // > type Model$Parcel: alias.weight = weight_grams; field.state = Model$State
  // > type Model$Parcel: field.contents = List<Model$Parcel>; field.seal = byte[]
  public record Parcel(
      String id,
      @JsonProperty("weight_grams") @JsonAlias("weight") long grams,
      State state,
      List<Parcel> contents,
      byte[] seal,
      @JsonIgnore String note) {
    static Parcel of(String id) {
      return new Parcel(id, 250, State.SENT, List.of(), new byte[] {1}, null);
    }
  }

  // > type Model$State: kind = enum; constant.NEW = 0; constant.sent = 1; constant.LOST = 2
  public enum State {
    NEW,
    @JsonProperty("sent")
    SENT {},
    LOST
  }

  public abstract static class Audited<T> {
    public Map<String, T[]> history;
    private int revision;

    @JsonProperty("rev")
    public int getRevision() {
      return revision;
    }
  }

  // > type Model$Load: kind = class; field.history = Map<String, Model$Parcel[]>
  // > type Model$Load: field.rev = int; field.total_grams = long; field.is_heavy = boolean
  @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
  public static class Load extends Audited<Parcel> {
    static final int HEAVY = 1000;
    public long totalGrams;
    transient int scratch;

    @JsonProperty(value = "is_heavy", access = JsonProperty.Access.READ_ONLY)
    public boolean isHeavy() {
      return totalGrams > HEAVY;
    }

    Load add(Parcel parcel) {
      totalGrams += parcel.grams();
      return this;
    }
  }

  // > type Model$Envelope: kind = class; field.sender = String; field.body = T
  public record Envelope<T>(String sender, T body) {}

  // > type Model$Scan: kind = class; subtypes = Model$Arrived | Model$Left
  // > type Model$Scan: form.JsonTypeInfo = use=NAME
  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
  @JsonSubTypes({@JsonSubTypes.Type(Arrived.class), @JsonSubTypes.Type(Left.class)})
  public interface Scan {}

  // > type Model$Arrived: kind = class; field.dock = int
  // > type Model$Arrived: form.JsonTypeInfo = use=NAME; id = Model$Arrived
  public record Arrived(int dock) implements Scan {}

  // > type Model$Left: kind = class; field.carrier = Model$Carrier
  // > type Model$Left: form.JsonTypeInfo = use=NAME; id = Model$Left
  public record Left(Carrier carrier) implements Scan {}

  // > type Model$Carrier: kind = class; subtypes = Model$Van
  public sealed interface Carrier permits Van {}

  // > type Model$Van: kind = class; field.plate = String
  public record Van(String plate) implements Carrier {}

  // > type Model$Route: kind = class; field.to = String; alias.target = to
  public static class Route {
    @SerializedName(value = "to", alternate = "target")
    String destination = "north";
  }

  /** No record has this class, so nothing but the agent could initialise it. */
  // > type Model$Refund: kind = class; field.reason = Model$Reason
  public static class Refund {
    static {
      System.out.println("Refund is initialised");
    }

    public Reason reason;
  }

  // > type Model$Reason: kind = enum; constant.LATE = 0
  public enum Reason {
    LATE;

    static {
      System.out.println("Reason is initialised");
    }
  }

  // > type Stamp: kind = avro;
  // >   schema = {"fields":[{"name":"cents","type":"int"}],"name":"Stamp","type":"record"}
  public static class Stamp extends SpecificRecordBase {
    private static final long serialVersionUID = 1;
    public static final Schema SCHEMA$ =
        Formats.avro(
            "{'type':'record','name':'Stamp','doc':'Postage',"
                + "'fields':[{'name':'cents','type':'int','doc':'Paid'}]}");

    public static Schema getClassSchema() {
      return SCHEMA$;
    }

    @Override
    public Schema getSchema() {
      return SCHEMA$;
    }

    @Override
    public Object get(int field) {
      return 80;
    }

    @Override
    public void put(int field, Object value) {}
  }
}
