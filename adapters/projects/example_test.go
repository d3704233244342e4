package projects_test

import (
	"context"
	"fmt"

	"github.com/coilworks/coilworks/adapters/memstore"
	"github.com/coilworks/coilworks/adapters/projects"
)

func Example() {
	ctx, archive := context.Background(), projects.Archive{Store: memstore.New()}
	first, _ := archive.Create(ctx, "engineer", projects.Draft{Name: "Roof unit", Type: "dx_cond", Inputs: []byte(`{"geometry":{"rows":2}}`)})
	second, _ := archive.Revise(ctx, "engineer", projects.Revision{ProjectID: int(first.ProjectID), Inputs: []byte(`{"geometry":{"rows":3}}`)})
	fmt.Println(first.Version, second.Version)

	_, err := archive.Create(ctx, "engineer", projects.Draft{Name: "Roof unit", Type: "dx_cond", Inputs: []byte(`{"a":1,"a":2}`)})
	fmt.Println(err)
	// Output:
	// 1 2
	// inputs: must be a JSON object, in UTF-8 and with no name repeated
}
