$schema: https://json-schema.org/draft/2020-12/schema
description: The settings of the workflow, from --configfile or --config
type: object
required: [output, shards]
additionalProperties: false
properties:
  particles: {type: string, description: The input of a spectrum}
  queries: {type: string, description: The first input of an alignment}
  targets: {type: string, description: The second}
  output: {type: string, description: The result. The parts are kept in a folder beside it}
  shards: {type: integer, minimum: 1, description: How many jobs share the work}
  fit: {type: string, description: The file of --fit}
  plot: {type: string, description: The file of --plot}
  design: {type: string, description: The file of --design}
  matrix: {type: string, description: The file of --matrix}
  flags: {type: string, default: "", description: "Any other flags, quoted as for a shell"}
  hdlgen: {type: string, default: hdlgen, description: The program}
