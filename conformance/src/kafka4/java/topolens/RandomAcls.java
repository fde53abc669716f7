package topolens;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.metrics.internals.PluginMetricsImpl;
import org.apache.kafka.common.network.ClientInformation;
import org.apache.kafka.common.network.ListenerName;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.RequestContext;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.metadata.authorizer.StandardAcl;
import org.apache.kafka.metadata.authorizer.StandardAuthorizer;
import org.apache.kafka.server.authorizer.Action;
import org.apache.kafka.server.authorizer.AuthorizationResult;

/** Records what Kafka's own authorizer allows the user "app" to do, under random ACLs. */
final class RandomAcls {
  private static final List<ResourceType> TYPES =
      List.of(ResourceType.TOPIC, ResourceType.GROUP, ResourceType.TRANSACTIONAL_ID);
  private static final List<String> NAMES = List.of("a", "ab", "abc", "b");
  private static final List<AclOperation> ASKED =
      List.of(
          AclOperation.READ,
          AclOperation.WRITE,
          AclOperation.CREATE,
          AclOperation.DELETE,
          AclOperation.DESCRIBE);

  /** No ACL names the last host. The addresses are only compared, and never contacted. */
  private static final List<String> HOSTS = List.of("127.0.0.1", "127.0.0.2", "127.0.0.3");

  /**
   * Each ACL is its resource type, name, pattern type, principal, host, operation and permission.
   * {@code hosts} has a digit for each name and operation: the number of hosts that are allowed.
   */
  record Case(String type, List<String> acls, String hosts) {}

  private final Random random;

  private RandomAcls(long seed) {
    random = new Random(new Random(seed).nextLong());
  }

  /** The arguments are the file to write, and the number of cases. */
  public static void main(String[] args) throws Exception {
    ObjectMapper json = new ObjectMapper();
    List<String> lines = new ArrayList<>();
    for (int seed = 0; seed < Integer.parseInt(args[1]); seed++) {
      lines.add(json.writeValueAsString(new RandomAcls(seed).ask()));
    }
    Files.write(Path.of(args[0]), lines);
  }

  private Case ask() throws Exception {
    ResourceType type = pick(TYPES);
    Map<Uuid, StandardAcl> acls = new HashMap<>();
    List<String> printed = new ArrayList<>();
    for (int left = 1 + random.nextInt(8); left > 0; left--) {
      StandardAcl acl = StandardAcl.fromAclBinding(randomAcl(type));
      if (!acls.containsValue(acl)) {
        acls.put(new Uuid(1, left), acl);
        printed.add(print(acl));
      }
    }
    StringBuilder hosts = new StringBuilder();
    try (Metrics metrics = new Metrics();
        StandardAuthorizer authorizer = new StandardAuthorizer()) {
      authorizer.configure(Map.of());
      authorizer.withPluginMetrics(new PluginMetricsImpl(metrics, Map.of()));
      authorizer.loadSnapshot(acls);
      authorizer.completeInitialLoad();
      for (String name : NAMES) {
        for (AclOperation operation : ASKED) {
          ResourcePattern resource = new ResourcePattern(type, name, PatternType.LITERAL);
          hosts.append(allowedHosts(authorizer, new Action(operation, resource, 1, false, false)));
        }
      }
    }
    return new Case(type.name(), printed, hosts.toString());
  }

  private static String print(StandardAcl acl) {
    return "%s %s %s %s %s %s %s"
        .formatted(
            acl.resourceType(),
            acl.resourceName(),
            acl.patternType(),
            acl.principal(),
            acl.host(),
            acl.operation(),
            acl.permissionType());
  }

  private AclBinding randomAcl(ResourceType usual) {
    List<AclOperation> operations = new ArrayList<>(ASKED);
    operations.addAll(
        List.of(
            AclOperation.ALL, AclOperation.ALL, AclOperation.ALTER, AclOperation.ALTER_CONFIGS));
    ResourcePattern pattern =
        new ResourcePattern(
            random.nextInt(8) == 0 ? pick(TYPES) : usual,
            random.nextInt(5) == 0 ? "*" : pick(NAMES),
            pick(List.of(PatternType.LITERAL, PatternType.PREFIXED)));
    return new AclBinding(
        pattern,
        new AccessControlEntry(
            pick(List.of("User:app", "User:app", "User:app", "User:*", "User:CN=app")),
            random.nextInt(4) == 0 ? HOSTS.get(random.nextInt(2)) : "*",
            pick(operations),
            random.nextInt(4) == 0 ? AclPermissionType.DENY : AclPermissionType.ALLOW));
  }

  private static int allowedHosts(StandardAuthorizer authorizer, Action action) throws Exception {
    int allowed = 0;
    for (String host : HOSTS) {
      RequestContext context =
          new RequestContext(
              new RequestHeader(ApiKeys.METADATA, (short) 0, "client", 0),
              "connection",
              InetAddress.getByName(host),
              new KafkaPrincipal(KafkaPrincipal.USER_TYPE, "app"),
              new ListenerName("listener"),
              SecurityProtocol.SASL_PLAINTEXT,
              ClientInformation.EMPTY,
              false);
      if (authorizer.authorize(context, List.of(action)).get(0) == AuthorizationResult.ALLOWED) {
        allowed++;
      }
    }
    return allowed;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
