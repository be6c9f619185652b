// The line is offered only if the player carries the item with this tag.
int StartingConditional()
{
    object item = GetItemPossessedBy(GetFirstPC(), "item_tag");
    return GetIsObjectValid(item);
}
