(variable_assignment value: (_)) @claim.shell_variable
(expansion) @claim.expansion
