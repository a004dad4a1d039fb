// Command pulumi_bind binds a package schema as the Pulumi CLI does, and prints the schema as Pulumi
// understood it. Given a folder, it also generates an SDK there, by default Python's. A warning is a failure.
//
//	pulumi_bind SCHEMA [SDK_FOLDER [python|nodejs|go]]
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	golang "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

func main() {
	// Not package log, which Pulumi's packages silence as they load.
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(arguments []string) error {
	if len(arguments) < 1 || len(arguments) > 3 {
		return errors.New("usage: pulumi_bind SCHEMA [SDK_FOLDER [python|nodejs|go]]")
	}
	pkg, err := bind(arguments[0])
	if err != nil {
		return err
	}
	// Printed first, because the generator renames enum values in place.
	if err := json.NewEncoder(os.Stdout).Encode(pkg); err != nil {
		return err
	}
	if len(arguments) >= 2 {
		return writeSDK(pkg, arguments[1], append(arguments, "python")[2])
	}
	return nil
}

func bind(path string) (*schema.Package, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var spec schema.PackageSpec
	if err := json.Unmarshal(text, &spec); err != nil {
		return nil, err
	}
	pkg, diagnostics, err := schema.BindSpec(spec, schema.NewNullLoader(), schema.ValidationOptions{})
	for _, diagnostic := range diagnostics {
		err = errors.Join(err, diagnostic)
	}
	return pkg, err
}

func generate(pkg *schema.Package, language string) (map[string][]byte, error) {
	switch language {
	case "python":
		return python.GeneratePackage("providergen", pkg, nil, nil)
	case "nodejs":
		return nodejs.GeneratePackage("providergen", pkg, nil, nil, false, nil)
	case "go":
		return golang.GeneratePackage("providergen", pkg, nil)
	}
	return nil, fmt.Errorf("there is no generator for %q", language)
}

func writeSDK(pkg *schema.Package, folder, language string) error {
	files, err := generate(pkg, language)
	if err != nil {
		return err
	}
	for name, content := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}
