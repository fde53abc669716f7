package capture

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"topolens/internal/host/capture/gathered"
	"topolens/internal/host/disk"
	"topolens/internal/util/words"
)

// CommandError says that the user's command failed or was interrupted.
type CommandError struct {
	// Code is the exit code that a shell would show.
	Code          int
	IsInterrupted bool
}

func (e *CommandError) Error() string {
	if e.IsInterrupted {
		return "the command was interrupted"
	}
	return "the command failed with exit code " + strconv.Itoa(e.Code)
}

// Without a broker, Spring would wait a minute for each topic. Spring Cloud Stream would then start without its output bindings.
var withoutTopicCreation = []string{
	"SPRING_KAFKA_ADMIN_AUTOCREATE=false",
	"SPRING_CLOUD_STREAM_KAFKA_BINDER_AUTOCREATETOPICS=false",
	"SPRING_CLOUD_STREAM_KAFKA_STREAMS_BINDER_AUTOCREATETOPICS=false",
}

// withAgent prepares the command so that its JVMs load the agent, which writes to the raw folder.
func (r Request) withAgent(scratch, raw string) (*exec.Cmd, error) {
	jar, err := install("agent.jar", r.Agent, scratch)
	if err != nil {
		return nil, err
	}
	command := r.Command
	// If a name is repeated, its last value counts.
	env := append(os.Environ(), gathered.DirVariable+"="+raw, gathered.StopVariable+"="+strconv.FormatBool(r.Stop))
	if r.Stop {
		env = append(env, withoutTopicCreation...)
	}
	if at := gradleIn(command); at >= 0 {
		script, err := install("init.gradle", gradleScript, scratch)
		if err != nil {
			return nil, err
		}
		command = slices.Concat(command[:at+1], []string{"--init-script", script}, command[at+1:])
		env = append(env, gradleOptionVariable+"="+agentOption(jar))
	} else {
		env = append(env, "JAVA_TOOL_OPTIONS="+strings.TrimSpace(os.Getenv("JAVA_TOOL_OPTIONS")+" "+agentOption(jar)))
	}
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = env
	cmd.Stdin = r.Stdin
	cmd.Stdout = r.Stdout
	cmd.Stderr = r.Stderr
	// A daemon that the command starts may keep the output open.
	cmd.WaitDelay = time.Second
	return cmd, nil
}

// execute runs the command and passes signals on to it. The failure is nil if the command succeeded.
func execute(cmd *exec.Cmd) (failure *CommandError, err error) {
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return nil, whyNotStarted(cmd.Args[0], err)
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case received := <-signals:
			failure = endedBy(received.(syscall.Signal))
			// This fails if the command has ended, and on Windows, where the console itself tells the command.
			_ = cmd.Process.Signal(received)
		case err := <-ended:
			if cmd.ProcessState == nil {
				return nil, err
			}
			return failureOf(cmd.ProcessState, failure), nil
		}
	}
}

func endedBy(s syscall.Signal) *CommandError { return &CommandError{128 + int(s), true} }

// failureOf keeps an interruption even if the command then exited with 0, because it may have left tests out.
func failureOf(state *os.ProcessState, interruption *CommandError) *CommandError {
	if status, isKnown := state.Sys().(syscall.WaitStatus); isKnown && status.Signaled() {
		return endedBy(status.Signal())
	}
	if state.Success() {
		return interruption
	}
	return &CommandError{state.ExitCode(), interruption != nil}
}

func whyNotStarted(program string, err error) error {
	name := words.ForShell(program)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("cannot run %s, because it is not executable; run: chmod +x %s", name, name)
	case !errors.Is(err, exec.ErrNotFound) && !errors.Is(err, exec.ErrDot):
		err = fmt.Errorf("cannot run %s: %w", name, disk.WithoutPath(err))
	case strings.Contains(program, " "):
		return fmt.Errorf("there is no program %s; write the command without quotes around it", name)
	case disk.Exists(program):
		return fmt.Errorf("there is no %s on PATH; for the file in this folder, write ./%s", name, name)
	default:
		err = fmt.Errorf("there is no %s on PATH; install it, or give its path", name)
	}
	return errors.Join(err, missingJava())
}
