package main

import (
	"os"
	"strings"
	"testing"

	"topolens/internal/testkit/fixture"
)

const manifests = "k8s/shop.yaml"

// onStrimzi has an application in a subfolder, whose manifests are in another folder.
func onStrimzi(t *testing.T) checkout {
	c := newCheckout(t)
	c.write("shop/topology.txt", fixture.Text(t, "web/examples/upgrades/name-shifts.old.txt"))
	c.write(manifests, fixture.Text(t, "testdata/strimzi/shop.yaml"))
	c.write("shop/topolens.yaml", "applications:\n  - id: shop\n    descriptions: topology.txt\n    cluster: ..\\k8s\n")
	c.commit()
	return c
}

func TestManifestsComeFromTheBaseCommitAndTheWorkTree(t *testing.T) {
	c := onStrimzi(t)
	if out := c.expectIn("shop", 0, "check --base main", "1 unchanged"); strings.Contains(out.stdout, "Notes") {
		t.Errorf("complete manifests give a note:\n%s", out.stdout)
	}
	c.replace(manifests, "partitions: 6", "partitions: 12")
	c.expectIn("shop", 1, "check --base main", "partitions-changed")
	c.expectIn("shop", 0, "provision", "--partitions 12")
	c.expectIn("shop", 0, "provision --partitions orders=3", "--partitions 3")
	c.git("checkout .")
	c.replace(manifests, "name: orders\n", "name: other\n")
	c.expectIn("shop", 1, "check --base main --format markdown", "removes the KafkaTopic")
	c.expectIn("shop", 0, "accept --base main --reason moved")
	c.expectIn("shop", 0, "check --base main", "accepted")
	c.commit()
	c.expectIn("shop", 0, "check --base main", "already-missing")
	c.expectIn("shop", 1, "check --no-base", "kind: KafkaTopic")
	c.expectIn("shop", 0, "ignore --reason theirs topic-missing orders")
	c.expectIn("shop", 0, "check --no-base")
}

func TestManifestsThatAJobRenders(t *testing.T) {
	c := onStrimzi(t)
	c.write(".gitignore", "k8s\n")
	c.git("rm -r --cached k8s")
	c.commit()
	c.expectIn("shop", 0, "check --base main", "The base commit has no file")
	c.replace("shop/topology.txt", "[orders]", "[sales]")
	c.expectIn("shop", 1, "check --base main", "topic-missing", "acl-missing")
	c.write("k8s/template.yaml", "kind: KafkaTopic\nmetadata:\n  name: {{ .Values.name }}\n")
	c.expectIn("shop", 2, "check --base main", "k8s/template.yaml", "helm template")
	c.expectIn("shop", 0, "analyze", "give no partition counts")
}

func TestManifestsOutsideASparseCheckout(t *testing.T) {
	c := onStrimzi(t)
	c.git("switch -c change")
	c.replace(manifests, "[Write]", "[Read]")
	c.commit()
	c.git("sparse-checkout set shop")
	c.expectIn("shop", 1, "check --base main", "acl-missing")
}

func TestAManifestBehindASymbolicLink(t *testing.T) {
	c := onStrimzi(t)
	c.git("mv " + manifests + " shared.yaml")
	if err := os.Symlink("../shared.yaml", manifests); err != nil {
		t.Skip(err)
	}
	c.commit()
	c.replace("shared.yaml", "[Write]", "[Read]")
	c.expectIn("shop", 1, "check --base main", "acl-missing")
}

func TestClusterTakesNoMapOfEnvironments(t *testing.T) {
	c := onStrimzi(t)
	c.replace("shop/topolens.yaml", `..\k8s`, "{dev: a, prod: b}")
	c.expectIn("shop", 2, "check --no-base", "line 4", "site: prod")
}
