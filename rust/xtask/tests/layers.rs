//! Holds `heft-godot` to the layers that `docs/architecture.md` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};

const LAYERS: [&str; 5] = ["engine", "world", "systems", "runtime", "nodes"];
const SERVERS: [&str; 5] = [
    "PhysicsServer3D",
    "PhysicsDirectBodyState3D",
    "PhysicsDirectSpaceState3D",
    "RenderingServer",
    "XrServer",
];

struct Source {
    /// Its path from the crate's root.
    module: Vec<String>,
    /// Every path that it names, from the crate's root if it is in the crate.
    paths: Vec<Vec<String>>,
    types: Vec<String>,
}

impl Source {
    fn new(file: &str, text: &str) -> Self {
        let parts = file.trim_end_matches(".rs").split('/');
        let mut source = Self {
            module: parts
                .filter(|part| *part != "mod")
                .map(Into::into)
                .collect(),
            paths: Vec::new(),
            types: Vec::new(),
        };
        source.scan(text.parse().unwrap(), &[]);
        source
    }

    fn scan(&mut self, tokens: TokenStream, prefix: &[String]) {
        let (mut path, mut colons) = (Vec::<String>::new(), 0);
        for token in tokens {
            let is_colon = matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ':');
            let is_definition = matches!(&path[..], [word] if word == "struct" || word == "enum");
            if colons != 2 && !is_colon {
                path = prefix.to_vec();
            }
            match token {
                TokenTree::Ident(name) if is_definition => self.types.push(name.to_string()),
                TokenTree::Ident(name) => {
                    match name.to_string().as_str() {
                        "crate" => path = vec!["crate".into()],
                        "super" if path.is_empty() => {
                            path =
                                [&["crate".into()], &self.module[..self.module.len() - 1]].concat();
                        }
                        "super" => _ = path.pop(),
                        name => path.push(name.into()),
                    }
                    self.paths.push(path.clone());
                }
                TokenTree::Group(group) => self.scan(group.stream(), &path),
                _ => {}
            }
            colons = if is_colon { colons + 1 } else { 0 };
        }
    }

    /// The modules that it uses at `depth` under the crate's root.
    fn imports(&self, depth: usize) -> impl Iterator<Item = &[String]> {
        let own = self
            .paths
            .iter()
            .filter(|path| path.first().is_some_and(|root| root == "crate"));
        own.filter_map(move |path| path.get(1..=depth))
    }

    fn faults(&self) -> BTreeSet<String> {
        let rank = |name: &str| LAYERS.iter().position(|layer| *layer == name);
        let (file, layer) = (self.module.join("::"), self.module[0].as_str());
        let mut faults = BTreeSet::new();
        if rank(layer).is_none() {
            faults.insert(format!("{file} is in no layer"));
        }
        for other in self
            .imports(1)
            .filter(|other| rank(&other[0]) > rank(layer))
        {
            faults.insert(format!("{file} uses {}", other[0]));
        }
        for name in self.paths.iter().flatten() {
            let is_foreign = (layer != "engine" && SERVERS.contains(&name.as_str()))
                || (layer != "runtime" && name == "Runtime");
            faults.extend(is_foreign.then(|| format!("{file} names {name}")));
        }
        faults
    }
}

fn read_crate(name: &str) -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../{name}/src"));
    let (mut sources, mut folders) = (Vec::new(), vec![root.clone()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            let file = path
                .strip_prefix(&root)
                .unwrap()
                .to_str()
                .unwrap()
                .replace('\\', "/");
            if path.is_dir() {
                folders.push(path);
            } else if file.ends_with(".rs") && file != "lib.rs" {
                sources.push(Source::new(&file, &fs::read_to_string(&path).unwrap()));
            }
        }
    }
    assert!(sources.len() > 30);
    sources
}

/// The systems that are left once all that use none of the others are taken away, in turn.
fn systems_in_a_cycle(sources: &[Source]) -> Vec<String> {
    let mut uses: BTreeMap<&String, BTreeSet<&String>> = BTreeMap::new();
    for source in sources {
        if let [layer, system, ..] = &source.module[..]
            && layer == "systems"
        {
            let others = source
                .imports(2)
                .filter(|other| other[0] == "systems" && other[1] != *system);
            uses.entry(system)
                .or_default()
                .extend(others.map(|other| &other[1]));
        }
    }
    while let Some(free) = uses.iter().find_map(|(system, used)| {
        used.iter()
            .all(|other| !uses.contains_key(other))
            .then_some(*system)
    }) {
        uses.remove(free);
    }
    uses.into_keys().cloned().collect()
}

#[test]
fn each_layer_uses_only_those_before_it() {
    let faults: Vec<_> = read_crate("heft-godot")
        .iter()
        .flat_map(Source::faults)
        .collect();
    assert_eq!(faults, [""; 0]);
}

#[test]
fn the_systems_have_no_cycle() {
    assert_eq!(systems_in_a_cycle(&read_crate("heft-godot")), [""; 0]);
}

#[test]
fn no_name_is_given_to_two_types() {
    let sources = ["heft-core", "heft-godot"].into_iter().flat_map(read_crate);
    let mut seen = BTreeSet::new();
    let twice: Vec<_> = sources
        .flat_map(|source| source.types)
        .filter(|name| !seen.insert(name.clone()))
        .collect();
    assert!(seen.contains("BodyRecord"));
    assert_eq!(twice, [""; 0]);
}

#[test]
fn each_kind_of_fault_is_seen() {
    for (text, fault) in [
        ("use crate::nodes::HeftHand;", "uses nodes"),
        ("use crate::{engine, runtime::{ask}};", "uses runtime"),
        ("use super::super::systems;", "uses systems"),
        ("fn f() { m!(crate::nodes::X) }", "uses nodes"),
        ("use godot::classes::{Node, XrServer};", "names XrServer"),
        ("impl Runtime {}", "names Runtime"),
    ] {
        let faults = Source::new("world/rigs.rs", text).faults();
        assert_eq!(faults, [format!("world::rigs {fault}")].into(), "{text}");
    }
    let sound = "use crate::engine::X; use super::Y; // crate::nodes";
    assert!(Source::new("world/rigs.rs", sound).faults().is_empty());

    let cycle = [
        Source::new("systems/a/mod.rs", "use super::b::B;"),
        Source::new("systems/b/part.rs", "use crate::systems::{a::A, c};"),
        Source::new("systems/c.rs", ""),
    ];
    assert_eq!(systems_in_a_cycle(&cycle), ["a", "b"]);
}
