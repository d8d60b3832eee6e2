(comment) @comment
(decorator) @lead

(class_definition name: (identifier) @name) @type
(function_definition name: (identifier) @name) @function
(type_alias_statement left: (type (identifier) @name)) @type
(assignment left: (identifier) @name) @variable
(assignment left: (pattern_list (identifier) @name)) @variable
(assignment left: (attribute object: (identifier) @owner attribute: (identifier) @name)) @instance_field

(import_statement name: [(dotted_name) @import (aliased_import name: (dotted_name) @import)])
(import_from_statement module_name: (_) @import) @imported
