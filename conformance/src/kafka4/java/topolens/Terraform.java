package topolens;

import static topolens.Proof.check;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;

/**
 * Applies the Terraform with OpenTofu, which must be on PATH, and the real provider. Checks that it
 * creates the same topics and ACLs as the shell script. The arguments are the topolens program, the
 * folder that contains the provider, and a description.
 */
final class Terraform {
  private Terraform() {}

  private record Made(Map<String, Outcome.Topic> topics, Set<AclBinding> acls) {}

  public static void main(String[] args) {
    Proof.run(
        broker -> {
          Tools tools = new Tools(Path.of(args[0]), broker);
          tools.save(
              "tofurc",
              "provider_installation {\n dev_overrides { \"Mongey/kafka\" = \"%s\" }\n}\n"
                  .formatted(Path.of(args[1]).toAbsolutePath()));
          tools.save("app.txt", Files.readString(Path.of(args[2])));
          prove(broker, tools, "provisioned", "--exactly-once");
          prove(broker, tools, "creating", "--creates-topics");
        });
  }

  private static void prove(Broker broker, Tools tools, String id, String flag) throws Exception {
    String call =
        "provision app.txt --store *=window:1h --dead-letter-topic dead-letters --app-id %s %s"
            .formatted(id, flag);
    Set<String> before = broker.topicNames();
    tools.shell("export PRINCIPAL=User:app PARTITIONS_1=3\n" + tools.topolens(call.split(" ")));
    Made byScript = take(broker, before);

    tools.save("kafka.tf", tools.topolens((call + " --format terraform").split(" ")));
    tools.shell(
        """
        set -e
        export TF_CLI_ARGS=-no-color TF_CLI_CONFIG_FILE=tofurc KAFKA_ENABLE_TLS=false
        export TF_VAR_bootstrap_servers=$BOOTSTRAP_SERVER TF_VAR_principal=User:app
        export TF_VAR_partitions_1=3 TF_VAR_replication_factor=1
        rm -f terraform.tfstate
        tofu fmt -check -diff
        tofu validate
        # In parallel, the provider now and then closes a connection that is in use.
        tofu apply -auto-approve -input=false -parallelism=1
        tofu plan -detailed-exitcode -input=false -parallelism=1
        """);
    check(
        !byScript.acls.isEmpty() && take(broker, before).equals(byScript),
        "with %s, Terraform makes the script's %d topics and %d ACLs, and then plans no change"
            .formatted(flag, byScript.topics.size(), byScript.acls.size()));
  }

  /** Describes what was created, and removes it. */
  private static Made take(Broker broker, Set<String> before) throws Exception {
    Set<String> names = broker.topicNames();
    names.removeAll(before);
    Made made =
        new Made(
            broker.describe(names),
            Set.copyOf(broker.admin.deleteAcls(List.of(AclBindingFilter.ANY)).all().get()));
    broker.admin.deleteTopics(names).all().get();
    Broker.await(() -> broker.topicNames().equals(before));
    return made;
  }
}
