package beans;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import com.google.gson.annotations.SerializedName;
import java.io.Serializable;
import java.util.List;

/** Classes that the libraries store differently. */
@SuppressWarnings("serial")
final class Beans {
  static final List<Object> ALL =
      List.of(
          new Getters(),
          new Lombok(),
          new Annotated(),
          new Ignoring(),
          new Including(),
          new FieldsOnly(),
          new Child(),
          new Snake(),
          new Created(1, 2),
          new Listed(),
          new Sorted(1, 2, 3),
          new Plain(1, 2, 3),
          new Card(),
          new Cash(),
          new Gift(),
          new ByClass());

  private Beans() {}

  public static class Getters implements Serializable {
    public int zone;
    private long sum;
    private boolean dirty;
    private transient int cached;
    public transient int scratch;
    protected int guarded;

    public long getTotal() {
      return sum;
    }

    public int getCached() {
      return cached;
    }

    int getGuarded() {
      return guarded;
    }

    public int isNoBoolean() {
      return dirty ? 1 : 0;
    }

    public static int getShared() {
      return 0;
    }
  }

  /** Has the getters that Lombok generates. */
  public static class Lombok implements Serializable {
    private static final long serialVersionUID = 7;
    private String url = "";
    private Boolean paid = true;
    private int xCoord;

    public String getURL() {
      return url;
    }

    public Boolean getPaid() {
      return paid;
    }

    public int getXCoord() {
      return xCoord;
    }
  }

  public static class Annotated implements Serializable {
    @JsonProperty("old")
    private int renamed;

    @JsonProperty("same")
    public int same;

    @SerializedName("g")
    public int forGson;

    @JsonFormat(shape = JsonFormat.Shape.STRING)
    private int formatted;

    @JsonProperty private transient int kept;
    private boolean isActive;

    @JsonGetter("size")
    int count() {
      return renamed + formatted + kept;
    }

    public boolean isActive() {
      return isActive;
    }
  }

  @JsonIgnoreProperties("listed")
  public static class Ignoring implements Serializable {
    public int listed;
    public int b;
    @JsonIgnore private int secret;
    @JsonIgnore private int shown;
    public int bySetter;

    @JsonProperty(access = JsonProperty.Access.WRITE_ONLY)
    public int password;

    public int getSecret() {
      return secret;
    }

    @JsonProperty
    public int getShown() {
      return shown;
    }

    @JsonIgnore
    public void setBySetter(int value) {
      bySetter = value;
    }
  }

  @JsonIncludeProperties({"a", "c"})
  public static class Including implements Serializable {
    public int a;
    public int b;
    public int c;
  }

  @JsonAutoDetect(fieldVisibility = Visibility.ANY, getterVisibility = Visibility.NONE)
  public static class FieldsOnly implements Serializable {
    private int b;
    private int a;

    public int getSum() {
      return a + b;
    }
  }

  public interface Labelled {
    default String getLabel() {
      return "";
    }
  }

  public static class Parent {
    public int inherited;
  }

  public static class Child extends Parent implements Labelled, Serializable {
    public int own;
  }

  @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
  public static class Snake implements Serializable {
    public int totalCents;

    @JsonProperty("keptAsIs")
    public int other;

    public int homeURLPath;
  }

  public static class Created implements Serializable {
    public int extra;
    public final int first;
    public final int second;

    @JsonCreator
    Created(@JsonProperty("second") int second, @JsonProperty("first") int first) {
      this.first = first;
      this.second = second;
    }
  }

  @JsonPropertyOrder(
      value = {"z", "absent"},
      alphabetic = true)
  public static class Listed implements Serializable {
    public int m;
    public int z;
    public int a;
  }

  @JsonPropertyOrder(alphabetic = true)
  public record Sorted(int region, int customer, int day) implements Serializable {}

  public record Plain(int region, @JsonProperty("client") int customer, int isNew)
      implements Serializable {
    public boolean isEmpty() {
      return region == 0;
    }
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "@id")
  @JsonSubTypes({
    @JsonSubTypes.Type(Cash.class),
    @JsonSubTypes.Type(value = Card.class, name = "card"),
    @JsonSubTypes.Type(Gift.class)
  })
  public interface Pay extends Serializable {}

  public static class Card implements Pay {
    public int digits;
  }

  public static class Cash implements Pay {
    public int coins;
  }

  @JsonTypeName("voucher")
  public static class Gift implements Pay {
    public int code;
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS, property = "@id")
  public static class ByClass implements Serializable {
    public int count;
  }
}
