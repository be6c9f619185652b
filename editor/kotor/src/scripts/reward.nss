void main()
{
    object player = GetFirstPC();
    CreateItemOnObject("item_resref", player);
    GiveGoldToCreature(player, 100);
}
