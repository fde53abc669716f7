package recording

import (
	"path"

	"topolens/internal/input"
	"topolens/internal/input/config"
	"topolens/workspace"
)

// Listed is an application or a client from a topolens.yaml.
type Listed struct {
	// Application has its topologies only if they have been loaded.
	Application *workspace.Application `json:"application"`
	// Files are the paths of the application's descriptions.
	Files []string `json:"files,omitempty"`
}

// readProject reads a topolens.yaml that is not on the disk, such as one in a zip. It resolves paths against that file's folder.
func readProject(file input.File) (all []Listed, err error) {
	project, err := config.Parse(file.Text)
	if err != nil {
		return nil, err
	}
	for _, app := range project.Applications {
		listed := Listed{Application: project.Record(app)}
		for _, name := range app.Descriptions {
			listed.Files = append(listed.Files, path.Join(path.Dir(file.Name), name))
		}
		all = append(all, listed)
	}
	return all, nil
}
