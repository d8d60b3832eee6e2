(comment) @comment

(module name: [(constant) @name (scope_resolution name: (_) @name)]) @type
(class name: [(constant) @name (scope_resolution name: (_) @name)]) @type
(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(assignment left: (constant) @name) @constant

(call method: (identifier) @_loader arguments: (argument_list . (string) @import)
  (#any-of? @_loader "require" "require_relative"))
