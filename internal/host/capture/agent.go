package capture

import (
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"topolens/internal/host/disk"
)

// make build copies the agent's jar into this folder, if the machine has a JDK and Maven.
//
//go:embed all:embedded
var embedded embed.FS

// Agent returns the jar of the Java agent, or nil if this binary was built without it.
func Agent() []byte {
	jar, _ := embedded.ReadFile("embedded/topolens-agent.jar") // it fails only if the jar is not there
	return jar
}

const (
	noAgent = "this binary does not contain the Java agent that capture needs; every other command works\n" +
		"to get the agent, use a release archive, or install JDK 17 or later and Maven, and run make install in the source folder"
	noJava = "this machine has no Java: there is no java on PATH, and JAVA_HOME is not set\n" +
		"install the JDK that builds your application, for example with: apt install default-jdk"
)

// missingJava is nil if the machine has Java. A command can also bring its own Java, so this only explains a failure.
func missingJava() error {
	if _, err := exec.LookPath("java"); err == nil || os.Getenv("JAVA_HOME") != "" {
		return nil
	}
	return errors.New(noJava)
}

// install saves a file in the user's cache, or else in the fallback folder, and returns its path.
// The file outlives the run because a build daemon can, and a JVM refuses to start if its agent is missing.
func install(name string, content []byte, fallback string) (string, error) {
	name = fmt.Sprintf("%.8x-%s", sha256.Sum256(content), name)
	// The JVM ends an agent's path at the first equals sign.
	if cache, err := os.UserCacheDir(); err == nil && !strings.Contains(cache, "=") {
		if path := filepath.Join(cache, "topolens", name); save(path, content) == nil {
			return path, nil
		}
	}
	path := filepath.Join(fallback, name)
	return path, save(path, content)
}

// save leaves an equal file alone, because Windows cannot replace a jar that is in use.
func save(path string, content []byte) error {
	if old, err := os.ReadFile(path); err == nil && string(old) == string(content) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return disk.Write(path, string(content))
}

// agentOption quotes the option for JAVA_TOOL_OPTIONS, which has both kinds of quote but no escapes.
func agentOption(jar string) string {
	return `"-javaagent:` + strings.ReplaceAll(jar, `"`, `"'"'"`) + `"`
}
