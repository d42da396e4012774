"""Fails if the manual's reference lacks a public name. CTest sets CLANG, whose syntax tree supplies the C++ names."""

import json
import os
import re
import subprocess
import unittest

import pages

INCLUDE = pages.ROOT / "include"
SCOPES = {"NamespaceDecl", "CXXRecordDecl", "EnumDecl"}
TEMPLATES = {"ClassTemplateDecl", "FunctionTemplateDecl"}
LEAVES = {"FunctionDecl", "CXXMethodDecl", "CXXConversionDecl", "FieldDecl", "VarDecl", "VarTemplateDecl",
          "ConceptDecl", "EnumConstantDecl", "TypeAliasDecl", "TypeAliasTemplateDecl", "TypedefDecl"}


def names_in(node, scope):
    """Yields amr::Mesh for a member of a namespace, and Mesh::regrid for a member of a class or an enumeration."""
    kind, name, inner = node.get("kind"), node.get("name"), node.get("inner", [])
    if node.get("isImplicit") or "parentDeclContextId" in node or name in ("detail", "operator="):
        return
    if kind == "FieldDecl" and node["type"]["qualType"].startswith("detail::"):
        return
    if kind in TEMPLATES:
        yield from names_in(next(each for each in inner if not each["kind"].endswith("ParmDecl")), scope)
    elif kind == "FriendDecl":
        yield from (each["name"] for each in inner if "name" in each and not each["kind"].startswith("Class"))
    elif name and kind in SCOPES | LEAVES:
        if kind != "NamespaceDecl":
            yield f"{scope}::{name.split('<')[0] if kind == 'CXXConversionDecl' else name}"
        if kind in SCOPES:
            own = f"{scope}::{name}".lstrip(":") if kind == "NamespaceDecl" else name
            is_public = node.get("tagUsed") != "class"
            for member in inner:
                is_public = member["access"] == "public" if member.get("kind") == "AccessSpecDecl" else is_public
                if is_public:
                    yield from names_in(member, own)


def public_names(headers):
    source = "".join(f"#include <{header.relative_to(INCLUDE)}>\n" for header in headers)
    dump = subprocess.run([os.environ["CLANG"], "-std=c++20", f"-I{INCLUDE}", "-fsyntax-only", "-Xclang",
                           "-ast-dump=json", "-Xclang", "-ast-dump-filter=amr", "-xc++", "-"],
                          input=source, stdout=subprocess.PIPE, text=True, check=True).stdout
    trees = map(json.loads, re.findall(r"^\{$.*?^\}$", dump, re.MULTILINE | re.DOTALL))
    macros = matches(r"^#define (AMR_(?!DETAIL)\w+)", headers)
    return {name for tree in trees if tree["kind"] == "NamespaceDecl" for name in names_in(tree, "")} | macros


def matches(pattern, paths):
    return {name for path in paths for name in re.findall(pattern, path.read_text(), re.MULTILINE)}


def is_listed(name, page):
    code = "\n".join(re.findall(r"`([^`\n]+)`", (pages.ROOT / "docs" / page).read_text()))
    return re.search(rf"(?<!\w){re.escape(name)}(?!\w)", code) is not None


class Reference(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        headers = sorted(path for path in INCLUDE.rglob("*.hpp") if "detail" not in path.relative_to(INCLUDE).parts)
        core = [path for path in headers if not path.relative_to(INCLUDE / "amr").parts[0].startswith("app")]
        cls.core = public_names(core)
        cls.app = public_names(headers) - cls.core

    def assert_listed(self, names):
        self.assertEqual(sorted(name for name in names if not is_listed(name, "reference.md")), [])

    def test_finds_public_names_and_no_others(self):
        self.assertLessEqual({"amr::Mesh", "Mesh::regrid", "Mesh::Block", "MeshOptions::blocks", "Tag::keep", "swap",
                              "amr::cell", "amr::slice", "Stations::take", "Axis::positions", "AMR_VERSION"}, self.core)
        self.assertFalse({"Mesh::state", "Mesh::Mesh", "amr::detail", "amr::Internals", "Slice::origin"} & self.core)
        self.assertFalse(is_listed("Mesh::take", "reference.md"))

    def test_lists_the_names_of_the_headers(self):
        self.assert_listed(self.core)

    def test_lists_the_names_of_the_application_library(self):
        self.assert_listed(name for name in self.app if not is_listed(name.split("::")[-1], "app.md"))

    def test_lists_the_options_and_the_environment_variables(self):
        scripts = [pages.ROOT / "CMakeLists.txt", pages.ROOT / "python/CMakeLists.txt",
                   *pages.ROOT.glob("tools/cmake/*.cmake")]
        options = matches(r"^ *(?:option|set)\((AMR_\w+) (?:\"[A-Z]|.* CACHE (?!INTERNAL))", scripts)
        variables = matches(r'getenv\("(AMR_\w+)"', pages.ROOT.glob("runtime/**/*.cpp"))
        self.assertLessEqual({"AMR_SOLVER", "AMR_CUDA", "AMR_DEVICE"}, options | variables)
        self.assert_listed(options | variables | matches(r"^function\((amr_\w+)", scripts))


if __name__ == "__main__":
    unittest.main()
