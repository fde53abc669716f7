package provision

import (
	"strconv"
	"strings"
)

var hclEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "${", "$${", "%{", "%%{")

func hclString(text string) string { return `"` + hclEscaper.Replace(text) + `"` }

func hclValue(v Value) string {
	if v.Question != nil {
		return "var." + strings.ToLower(v.Question.Variable)
	}
	return hclString(v.Text)
}

func hclNumber(v Value) string {
	if v.Question != nil {
		return hclValue(v)
	}
	return v.Text
}

// terraform writes resources for the Mongey/kafka provider. Each question becomes a variable with no default, so Terraform asks for it.
func (w *writer) terraform() {
	principal := w.principal()
	replicas := text(strconv.Itoa(w.replicas))
	if len(w.Topics) > 0 && w.replicas == 0 {
		replicas.Question = &Question{
			Variable: "REPLICATION_FACTOR",
			Ask:      "How many replicas should each internal topic have?",
			number:   true,
		}
	}
	brokers := Value{Question: &Question{
		Variable: "BOOTSTRAP_SERVERS",
		Ask:      "What are the bootstrap servers? Give one or more host:port addresses, separated by commas.",
	}}
	w.header(brokers, principal, replicas)
	w.line(`
terraform {
  required_providers {
    kafka = {
      source  = "Mongey/kafka"
      version = "~> 0.13.1"
    }
  }
}`)
	for _, q := range w.open {
		kind := "string"
		if q.number {
			kind = "number"
		}
		w.line("\nvariable %q {\n  description = %s\n  type        = %s\n}", strings.ToLower(q.Variable), hclString(q.Ask), kind)
	}
	w.line(`
# Remove this block if your module already configures the provider.
# The provider uses TLS unless KAFKA_ENABLE_TLS is false. Put its credentials
# in environment variables, such as KAFKA_SASL_USERNAME and KAFKA_SASL_PASSWORD.
provider "kafka" {
  bootstrap_servers = split(",", %s)
}`, hclValue(brokers))
	for _, topic := range w.Topics {
		w.line("\nresource \"kafka_topic\" \"topic_%s\" {", identifier(topic.Name, "_"))
		w.line("  name               = %s", hclString(topic.Name))
		w.line("  partitions         = %s", hclNumber(topic.Partitions))
		w.line("  replication_factor = %s", hclNumber(replicas))
		w.line("\n  config = {")
		for _, config := range topic.Config {
			w.line("    %-24s = %s", hclString(config.Name), hclValue(config.Value))
		}
		w.line("  }\n\n  lifecycle {\n    prevent_destroy = true\n  }\n}")
	}
	for _, acl := range w.ACLs {
		pattern := "Literal"
		name := acl.Name.Text
		if acl.Prefixed {
			pattern = "Prefixed"
		}
		if acl.Name.Question != nil {
			name = acl.Name.Question.Variable
		}
		for _, operation := range acl.Operations {
			kind := strings.ToLower(operation + "_" + pattern + "_" + string(acl.Resource))
			w.line("\nresource \"kafka_acl\" \"%s_%s\" {", kind, identifier(name, "_"))
			w.line("  resource_type                = %q", acl.Resource)
			w.line("  resource_name                = %s", hclValue(acl.Name))
			w.line("  resource_pattern_type_filter = %q", pattern)
			w.line("  acl_principal                = %s", hclValue(principal))
			w.line(`  acl_host                     = "*"`)
			w.line("  acl_operation                = %q", operation)
			w.line(`  acl_permission_type          = "Allow"`)
			w.line("}")
		}
	}
	w.resetAsComment("run terraform apply")
}
