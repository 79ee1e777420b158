"""Portfolio Performance's taxonomies, as groupings with weights and targets."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from xml.etree.ElementTree import Element

from django.utils.translation import gettext as _

from stockmaniac.accounting.money import ONE
from stockmaniac.categories import groupings
from stockmaniac.categories.models import LONGEST_NAME
from stockmaniac.importing.journal import Journal
from stockmaniac.importing.matching import Names
from stockmaniac.importing.statement import Addition, Identity
from stockmaniac.ledger.writing import Edit
from stockmaniac.plugins.formats.performance_graph import Graph, scaled

_WEIGHT_PLACES = 4


@dataclass
class _Taxonomy:
    name: str
    weights: dict[Identity, dict[str, Decimal]] = field(default_factory=lambda: defaultdict(dict))
    targets: dict[str, Decimal] = field(default_factory=dict)

    def book(self, edit: Edit, names: Names) -> str:
        """What the user has set here since an earlier import stays."""
        grouping = groupings.own_grouping(edit.scope.owner, self.name)
        assigned = groupings.assigned_weights(grouping)
        added = 0
        for identity, weights in self.weights.items():
            security = names.find(identity)
            if security and security.pk not in assigned and sum(weights.values()) <= 1:
                groupings.set_weights(grouping, security, weights)
                added += 1
        # Targets that nobody has set there add up to anything.
        if sum(self.targets.values()) <= 1 and not groupings.targets_of(grouping):
            groupings.set_targets(grouping, self.targets)
        remark = _("Categories “%(name)s”: %(count)d securities assigned.")
        return remark % {"name": self.name, "count": added} if added else ""


def read_taxonomies(
    graph: Graph, journal: Journal, identities: Mapping[Element | None, Identity]
) -> None:
    for node in graph.members(graph.root, "taxonomies"):
        with journal.reading(graph.source(node)):
            taxonomy = _Taxonomy(graph.text(node, "name")[:LONGEST_NAME] or journal.origin.name)
            _fill(taxonomy, graph, graph.child(node, "root"), identities)
            if taxonomy.weights:
                journal.statement.additions.append(Addition(graph.source(node), taxonomy.book))


def _fill(
    taxonomy: _Taxonomy,
    graph: Graph,
    root: Element | None,
    identities: Mapping[Element | None, Identity],
) -> None:
    """A category's weight there is its share of its parent."""
    waiting, seen = [(node, "", ONE) for node in graph.members(root, "children")], set()
    while waiting:
        node, above, share = waiting.pop(0)
        if node in seen:
            continue
        seen.add(node)
        path = f"{above}{graph.text(node, 'name') or '?'}"[-LONGEST_NAME:]
        share *= scaled(graph.text(node, "weight"), _WEIGHT_PLACES)
        for assignment in graph.members(node, "assignments"):
            if security := identities.get(graph.child(assignment, "investmentVehicle")):
                weight = scaled(graph.text(assignment, "weight"), _WEIGHT_PLACES)
                taxonomy.weights[security][path] = weight
        children = graph.members(node, "children")
        waiting += [(child, f"{path} › ", share) for child in children]
        if share and not children:
            taxonomy.targets[path] = share
