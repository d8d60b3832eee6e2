(comment) @comment
(decorator) @lead

(variable_declarator
  name: (identifier) @name
  value: [
    (call_expression function: (identifier) @_loader)
    (member_expression object: (call_expression function: (identifier) @_loader))
  ]
  (#eq? @_loader "require")) @ignored

(class_declaration name: (_) @name) @type
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(method_definition name: (_) @name) @method
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression) (generator_function)]) @function
(variable_declarator name: (identifier) @name value: (class)) @type
(pair key: [(property_identifier) (string)] @name value: [(arrow_function) (function_expression)]) @method

; `app.use = function`, `exports.parse = () =>`, `View.prototype.render = function`, `module.exports = function name`
(assignment_expression
  left: (member_expression object: (identifier) @_module)
  right: [(function_expression name: (_) @name) (class name: (_) @name)]
  (#eq? @_module "module")) @function
(assignment_expression
  left: (member_expression object: [(identifier) (member_expression)] @owner property: (_) @name)
  right: [
    (arrow_function)
    (function_expression)
    (generator_function)
    (assignment_expression right: [(arrow_function) (function_expression)])
  ]
  (#not-eq? @owner "module")) @function
(assignment_expression
  left: (member_expression object: [(identifier) (member_expression)] @owner property: (_) @name)
  (#any-of? @owner "exports" "module.exports")) @variable
(assignment_expression left: (member_expression object: (this) @owner property: (_) @name)) @instance_field

(export_statement declaration: (lexical_declaration kind: "const" (variable_declarator name: (identifier) @name) @constant))
(export_statement declaration: (_ (variable_declarator name: (identifier) @name) @variable))
(program (lexical_declaration kind: "const" (variable_declarator name: (identifier) @name) @constant))
(program (lexical_declaration (variable_declarator name: (identifier) @name) @variable))
(program (variable_declaration (variable_declarator name: (identifier) @name) @variable))

(call_expression
  function: (identifier) @_runner
  arguments: (arguments . (string) @name . [(arrow_function) (function_expression)])
  (#any-of? @_runner "describe" "suite" "it" "test")) @test_case

(import_statement source: (_) @import) @imported
(export_statement source: (_) @import) @imported
(call_expression function: [(identifier) (import)] @_loader arguments: (arguments . (string) @import)
  (#any-of? @_loader "require" "import"))
