(comment) @comment

(function_declaration name: [
  (identifier) @name
  (dot_index_expression table: (_) @owner field: (_) @name)
  (method_index_expression table: (_) @owner method: (_) @name)]) @function
(assignment_statement
  (variable_list . name: [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)])
  (expression_list . value: (function_definition))) @function
(assignment_statement (variable_list name: (identifier) @name)) @variable

(function_call name: (identifier) @_loader arguments: (arguments . (string) @import) (#eq? @_loader "require"))
