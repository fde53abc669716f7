package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"topolens/internal/host/repository"
)

func captureCommand() *cobra.Command {
	var request repository.CaptureRequest
	cmd := &cobra.Command{
		Use:   "capture -o FOLDER -- COMMAND...",
		Short: "Run your tests or your application, and write a snapshot of each topology",
		Long: "Run COMMAND with a Java agent, and write a snapshot of each topology that reaches TopologyTestDriver or KafkaStreams.\n" +
			"A snapshot has the output of topology.describe(), and the serdes, windows and value types that it hides.\n\n" +
			"Commit FOLDER/<application.id>.txt. The .sources file beside it has the lines of your code, and need not be committed.\n" +
			"If COMMAND fails, capture replaces no snapshot, and exits with the code of COMMAND.",
		Example: `  topolens capture -o topology -- mvn test
  topolens capture -o topology -- ./gradlew test
  topolens capture -o topology --app-id shop --test ShopTest -- mvn test
  topolens capture -o topology --stop -- java -jar app.jar
  # In CI:
  topolens capture -o topology --verify -- mvn test`,
		Args: func(cmd *cobra.Command, command []string) error {
			const example = "for example: topolens capture -o topology -- mvn test"
			switch {
			case len(command) == 0:
				return errors.New("capture needs a command that runs your tests or your application; " + example)
			case request.Folder == "" || request.Folder == "-":
				return errors.New("capture needs a folder for the snapshots, before the command; " + example)
			case cmd.Flags().Changed("app-id") && request.ApplicationID == "" || slices.Contains(request.Tests, ""):
				return errors.New("--app-id or --test is blank; if you pass a variable, check that it is set")
			}
			return nil
		},
	}
	flags := cmd.Flags()
	// The flags after the command's first word belong to that command.
	flags.SetInterspersed(false)
	flags.StringVarP(&request.Folder, "output", "o", "", "write the snapshots into this `FOLDER`")
	flags.StringVar(&request.ApplicationID, "app-id", "",
		"capture one application, whose application.id in production is `ID`, whatever id the tests use")
	flags.StringArrayVar(&request.Tests, "test", nil,
		"if the tests build several topologies for one id, choose the one that this `CLASS` or CLASS.METHOD builds (can be repeated)")
	flags.BoolVar(&request.Stop, "stop", false, "stop a real application once it is captured, before Kafka Streams contacts a broker")
	flags.BoolVar(&request.Verify, "verify", false, "write only the .sources files, and exit with 1 if a snapshot does not match the code")
	cmd.RunE = func(cmd *cobra.Command, command []string) error {
		request.Command = command
		request.Stdin = cmd.InOrStdin()
		request.Stdout = cmd.OutOrStdout()
		request.Stderr = cmd.ErrOrStderr()
		text, err := repositoryOf(cmd).Capture(request)
		return printAnswer(cmd, text, err)
	}
	return cmd
}
