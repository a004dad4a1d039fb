// Command pulumi_bind binds a package schema as the Pulumi CLI does, and prints the schema as Pulumi
// understood it. Given a folder, it also generates the Python SDK there. A warning is a failure.
//
//	pulumi_bind SCHEMA [SDK_FOLDER]
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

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
	if len(arguments) < 1 || len(arguments) > 2 {
		return errors.New("usage: pulumi_bind SCHEMA [SDK_FOLDER]")
	}
	pkg, err := bind(arguments[0])
	if err != nil {
		return err
	}
	// Printed first, because the generator renames enum values in place.
	if err := json.NewEncoder(os.Stdout).Encode(pkg); err != nil {
		return err
	}
	if len(arguments) == 2 {
		return writePythonSDK(pkg, arguments[1])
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

func writePythonSDK(pkg *schema.Package, folder string) error {
	files, err := python.GeneratePackage("providergen", pkg, nil, nil)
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
