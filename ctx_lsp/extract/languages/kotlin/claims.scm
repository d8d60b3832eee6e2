[(property_declaration "=") (class_parameter "=")] @claim.variable
(assignment operator: "=") @claim.assignment
(value_argument "=") @claim.argument
(call_expression (value_arguments) @claim.arguments)
(binary_expression operator: "?:") @claim.fallback
(annotation (constructor_invocation)) @claim.annotation
(function_value_parameters (parameter) @claim.parameter . "=")
